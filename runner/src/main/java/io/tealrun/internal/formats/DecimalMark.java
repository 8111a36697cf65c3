package io.tealrun.internal.formats;

/** What one file's column shows of whether 1.200 and 1,200 have decimals or thousands. */
enum DecimalMark {
  /** Its values are read as they stand. */
  AS_IT_IS,
  POINT,
  COMMA,
  /** Its marks make no numbers, or may well be those of a list or an address. */
  TEXT,
  UNPROVEN;

  private static final int PROVES_POINT =
      Spelling.mask(Spelling.DECIMAL, Spelling.SCIENTIFIC, Spelling.GROUPED_DECIMAL);
  private static final int GROUPED =
      Spelling.mask(
          Spelling.GROUPED_BY_POINTS, Spelling.GROUPED_BY_COMMAS, Spelling.GROUPED_BY_SPACES);

  /**
   * @param inFile the spellings in all the file's columns of numbers
   * @param numeric whether an option or the table says that the column has numbers
   */
  static DecimalMark of(
      ColumnProfile values, int inFile, String delimiter, CsvOptions options, boolean numeric) {
    if (!values.hasOnly(Spelling.NUMBERS)
        || values.hasOnly(
            Spelling.INTEGER.bit | Spelling.NOT_FINITE.bit | Spelling.TYPESET_MINUS.bit)) {
      return AS_IT_IS;
    }
    boolean point = values.hasAny(PROVES_POINT);
    boolean comma = values.has(Spelling.DECIMAL_COMMA);
    DecimalMark mark;
    if (options.decimalMark().isPresent()) {
      mark = options.decimalMark().get();
      if (!point && !comma && values.hasAny(GROUPED) && !numeric && !options.statesThousands()) {
        return TEXT;
      }
    } else if (point || comma) {
      mark = point ? POINT : delimiter.equals(",") && !numeric ? TEXT : COMMA;
    } else if (values.hasAny(GROUPED)) {
      boolean byPoints = values.has(Spelling.GROUPED_BY_POINTS);
      boolean alone = !values.hasAny(Spelling.AMBIGUOUS_POINT.bit | Spelling.AMBIGUOUS_COMMA.bit);
      mark =
          !numeric
              ? TEXT
              : byPoints
                  ? COMMA
                  : alone || values.has(Spelling.GROUPED_BY_COMMAS) ? POINT : UNPROVEN;
    } else {
      mark = ofAmbiguous(values, inFile, delimiter, numeric);
    }
    if (mark == POINT && values.hasOnly(Spelling.PLAIN_NUMBERS | Spelling.TYPESET_MINUS.bit)) {
      return AS_IT_IS;
    }
    boolean contradicted =
        mark == POINT
            ? comma || values.has(Spelling.GROUPED_BY_POINTS)
            : point || values.has(Spelling.GROUPED_BY_COMMAS);
    return contradicted ? TEXT : mark;
  }

  /** Other columns can show that a mark is the decimal one. They alone never make it vanish. */
  private static DecimalMark ofAmbiguous(
      ColumnProfile values, int inFile, String delimiter, boolean numeric) {
    boolean semicolons = delimiter.equals(";");
    boolean point = (inFile & PROVES_POINT) != 0;
    boolean comma = (inFile & Spelling.DECIMAL_COMMA.bit) != 0;
    if (!values.has(Spelling.AMBIGUOUS_COMMA)) {
      // Those who write 12.000 for decimals write 950.000 too.
      boolean seemsGrouped =
          !delimiter.equals(",")
              && (values.has(Spelling.INTEGER) || (numeric && values.scale() == 0));
      return comma || ((semicolons || seemsGrouped) && !point) ? UNPROVEN : POINT;
    } else if (comma && !point && !values.has(Spelling.AMBIGUOUS_POINT)) {
      return COMMA;
    } else if (point && !comma && numeric) {
      return POINT;
    }
    return semicolons || numeric ? UNPROVEN : TEXT;
  }

  /** Whether the column's ambiguous numbers are all whole under this mark. */
  boolean groupsAmbiguous(ColumnProfile values) {
    return (this == POINT && !values.has(Spelling.AMBIGUOUS_POINT))
        || (this == COMMA && !values.has(Spelling.AMBIGUOUS_COMMA));
  }

  boolean respells() {
    return this == POINT || this == COMMA;
  }

  String respell(String number) {
    return NumberText.plain(number, this == COMMA ? ',' : '.');
  }
}
