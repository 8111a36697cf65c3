package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.duckdb.Session;
import java.util.Collection;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One column of the CSV files that a call reads, from its values in all of them to its type. */
final class CsvColumn {
  final String name;
  final ColumnProfile values = new ColumnProfile();

  /** Whether the marks in its numbers are known in every file. */
  private boolean numbersKnown = true;

  private @Nullable Sample unprovenMark;

  /** A number such as 1.200 that only its file's delimiter has made a fraction. */
  private @Nullable Sample assumedPoint;

  private boolean hasDecimalComma;
  private boolean respellsNumbers;
  private boolean typed;
  private boolean isBoolean;
  private @Nullable DateOrder dateOrder;

  CsvColumn(String name) {
    this.name = name;
  }

  /** Takes in its values in one more file. */
  void add(ColumnProfile inFile, DecimalMark mark) {
    if (mark.groupsAmbiguous(inFile)) {
      inFile.takeAmbiguousAsWhole();
    }
    values.addAll(inFile, 0);
    numbersKnown &= mark != DecimalMark.TEXT;
    hasDecimalComma |= mark == DecimalMark.COMMA;
    if (mark == DecimalMark.AS_IT_IS && !inFile.has(Spelling.DECIMAL) && assumedPoint == null) {
      assumedPoint = inFile.first(Spelling.AMBIGUOUS_POINT.bit).orElse(null);
    }
    if (mark == DecimalMark.UNPROVEN && unprovenMark == null) {
      unprovenMark =
          inFile.first(Spelling.AMBIGUOUS_POINT.bit | Spelling.AMBIGUOUS_COMMA.bit).orElse(null);
    }
  }

  /**
   * Settles its type, and how its values have to be respelled for that.
   *
   * @param stated the type that an option gives it, if any
   * @param all the values of every column, which may show the order of its dates
   */
  FileColumn settle(
      String shownAs,
      @Nullable String stated,
      Collection<ColumnProfile> all,
      StatedFormats formats,
      FileRead read) {
    if (stated != null) {
      values.restOn(ColumnProfile.Basis.OPTION);
      if (!ColumnTypes.isNumeric(stated) && !ColumnTypes.isDated(stated)) {
        isBoolean = stated.equals("BOOLEAN");
        return new FileColumn(shownAs, stated, values);
      }
    } else if (ColumnTypes.staysText(shownAs, values, read.targetTypes())) {
      if (numbersKnown
          && !ColumnTypes.infer(shownAs, values, TargetTypes.NONE).equals(ColumnTypes.TEXT)) {
        values.restOn(ColumnProfile.Basis.SPELLING);
      }
      return new FileColumn(shownAs, ColumnTypes.TEXT, values);
    }
    Optional<String> formatted = formats.typeOf(name, values, stated);
    if (formatted.isPresent()) {
      formats.checkKeepsAll(name, values, formatted.get());
      return new FileColumn(shownAs, formatted.get(), new ColumnProfile());
    }
    boolean readable = settleNumbers(read) && settleDates(all, read);
    String type =
        stated != null
            ? stated
            : readable
                ? formats.besides(ColumnTypes.infer(shownAs, values, read.targetTypes()))
                : ColumnTypes.TEXT;
    typed = !type.equals(ColumnTypes.TEXT);
    isBoolean = type.equals("BOOLEAN");
    return new FileColumn(shownAs, type, values);
  }

  /** False if it has numbers that DuckDB would misread. */
  private boolean settleNumbers(FileRead read) {
    Sample unproven = unprovenMark == null && hasDecimalComma ? assumedPoint : unprovenMark;
    if (!values.hasOnly(Spelling.NUMBERS)) {
      return true;
    } else if (numbersKnown && unproven != null) {
      throw unproven.error(
          name,
          ", and nothing shows whether its mark is a decimal one or separates thousands. Give the reader the option decimal_separator = '.' or ',', or read the column as VARCHAR.");
    }
    respellsNumbers = numbersKnown;
    if (respellsNumbers && hasDecimalComma) {
      read.notes().accept("the numbers of " + name + " have a decimal comma");
    }
    return numbersKnown;
  }

  /** False if it has dates that DuckDB would misread. */
  private boolean settleDates(Collection<ColumnProfile> all, FileRead read) {
    dateOrder = DateOrder.of(name, values, all).orElse(null);
    if (dateOrder != null
        && values.hasAny(
            Spelling.mask(Spelling.DAY_FIRST, Spelling.MONTH_FIRST, Spelling.EITHER_FIRST))) {
      read.notes().accept(dateOrder.note(name));
    }
    return dateOrder != null || !values.hasAny(Spelling.OTHER_DATES);
  }

  /** Fails if DuckDB would change or misread a value to make it the type that an option states. */
  void checkStated(FileColumn settled, boolean ignoresErrors, Session session) {
    String type = settled.type();
    ColumnProfile judged = settled.profile();
    int misread = 0;
    if (ColumnTypes.isDated(type)) {
      misread =
          (dateOrder == null ? Spelling.OTHER_DATES : 0)
              | (ignoresErrors ? 0 : ~Spelling.DATES & ~Spelling.TEXT.bit);
    } else if (ColumnTypes.isNumeric(type) && !respellsNumbers && !ignoresErrors) {
      misread = Spelling.NUMBERS & ~Spelling.PLAIN_NUMBERS;
    }
    Optional<Sample> value =
        judged
            .first(misread)
            .or(() -> ColumnTypes.changedBy(judged, type))
            .or(() -> ColumnTypes.roundedBy(judged, type))
            .or(() -> ignoresErrors ? Optional.empty() : unreadable(judged, type, session));
    if (value.isPresent()) {
      throw value
          .get()
          .error(
              name,
              ", which %s cannot hold as it is. Give the reader the option nullstr or another type in types, or read it as VARCHAR and convert it in the query."
                  .formatted(type));
    }
  }

  /** DuckDB would name a line of the copy for such a value, or take only a part of it. */
  static Optional<Sample> unreadable(ColumnProfile values, String type, Session session) {
    Optional<Sample> text = values.first(Spelling.TEXT.bit);
    if (ColumnTypes.isDated(type) || type.equals("TIME")) {
      String zoned = type.endsWith("ZONE") ? "|\\d{4}-\\d\\d-\\d\\d[ T].*" : "";
      return text.filter(value -> !value.text().matches("-?infinity" + zoned));
    } else if (!ColumnTypes.isNumeric(type)) {
      return Optional.empty();
    }
    Optional<Sample> widest =
        values.hasOnly(Spelling.PLAIN_NUMBERS) ? values.withMoreDigitsThan(0) : Optional.empty();
    return text.or(() -> widest)
        .filter(
            value ->
                session
                    .strings(
                        "SELECT TRY_CAST(%s AS %s)::VARCHAR".formatted(string(value.text()), type))
                    .contains(null));
  }

  /** How one thread is to respell its values in a file; null if they stay as they are. */
  @Nullable UnaryOperator<String> respelling(DecimalMark mark) {
    if (isBoolean && values.has(Spelling.PADDED)) {
      return String::strip;
    } else if (!typed) {
      return null;
    } else if (dateOrder != null) {
      return dateOrder.respelling();
    } else if (respellsNumbers && values.has(Spelling.TYPESET_MINUS)) {
      return number -> {
        String signed = number.replace(NumberText.MINUS, '-');
        return mark.respells() ? mark.respell(signed) : signed;
      };
    }
    return respellsNumbers && mark.respells() ? mark::respell : null;
  }
}
