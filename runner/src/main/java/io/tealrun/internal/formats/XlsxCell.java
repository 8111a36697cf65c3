package io.tealrun.internal.formats;

/**
 * A cell's value, spelled as a CSV file would have it.
 *
 * @param text empty if the cell is; for one that is {@code BAD}, what is wrong with it
 */
record XlsxCell(Kind kind, String text) {
  static final XlsxCell EMPTY = new XlsxCell(Kind.TEXT, "");

  enum Kind {
    TEXT,
    /** A number, date, time or boolean. */
    TYPED,
    /** It has no value to give. */
    BAD
  }

  /** Its text. A bad cell is an error, or is empty if the options say to ignore errors. */
  String textOrFail(InputFile sheet, int row, int column, XlsxOptions options) {
    if (kind != Kind.BAD) {
      return options.nullTexts().contains(text) ? "" : text;
    } else if (options.ignoresErrors()) {
      return "";
    }
    throw sheet
        .inColumn(XlsxRange.letters(column))
        .error(
            row,
            text
                + ", leave it out with the reader's option range, or read such cells as NULL with ignore_errors = true.");
  }
}
