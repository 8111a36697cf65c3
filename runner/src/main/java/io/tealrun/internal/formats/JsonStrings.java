package io.tealrun.internal.formats;

import org.jspecify.annotations.Nullable;

/**
 * The strings at one place in JSON records. Their quotes say that they are text, so DuckDB gives
 * them another type only if all have one of a few forms, and those are told apart here.
 */
final class JsonStrings {
  private static final int UUID_LENGTH = 36;
  private static final int DATE_LENGTH = 10;

  enum Form {
    /** In lower case, as any other would not be given back. */
    UUID,
    DATE,
    TIMESTAMP,
    TIME,
    OTHER
  }

  final ColumnProfile values = new ColumnProfile();

  /** The form that all have; null while there are none. */
  private @Nullable Form common;

  /** Whether there are some, and all may be of this form. Their spellings tell whether they are. */
  boolean allSeem(Form form) {
    return common == form;
  }

  /** Whether one of these spellings has shown that they stay text, whatever comes later. */
  boolean areSettledBy(int spellings) {
    return values.hasAny(spellings) && !allSeem(Form.UUID);
  }

  void add(InputFile file, long line, byte[] text, int length) {
    Form form = isUuid(text, length) ? Form.UUID : formOf(text, length);
    if (form != Form.UUID || !allSeem(Form.UUID)) {
      values.add(file, line, text, 0, length);
    }
    note(form);
  }

  private void note(Form form) {
    common = common == null || common == form ? form : Form.OTHER;
  }

  void addAll(JsonStrings later, long lines) {
    values.addAll(later.values, lines);
    if (later.common != null) {
      note(later.common);
    }
  }

  private static boolean isUuid(byte[] text, int length) {
    boolean matches = length == UUID_LENGTH;
    for (int i = 0; matches && i < length; i++) {
      boolean hyphen = i == 8 || i == 13 || i == 18 || i == 23;
      matches = hyphen ? text[i] == '-' : isDigit(text[i]) || (text[i] >= 'a' && text[i] <= 'f');
    }
    return matches;
  }

  private static Form formOf(byte[] text, int length) {
    int separator = NumberText.skipDigits(text, 0, length);
    if (separator == length || text[separator] != '-') {
      return separator < length && text[separator] == ':' ? Form.TIME : Form.OTHER;
    } else if (length <= DATE_LENGTH) {
      return Form.DATE;
    }
    int time = separator;
    while (time < length && text[time] != 'T' && text[time] != ' ') {
      time++;
    }
    int afterMinute = NumberText.skipDigits(text, time + 1, length) + ":00".length();
    if (afterMinute >= length || text[afterMinute] != ':') {
      return Form.OTHER;
    }
    // DuckDB knows a fraction after a T only if a zone follows.
    int fraction = afterMinute + ":00.".length();
    boolean endsInFraction =
        fraction < length
            && text[fraction - 1] == '.'
            && NumberText.skipDigits(text, fraction, length) == length;
    return endsInFraction && text[time] == 'T' ? Form.OTHER : Form.TIMESTAMP;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
