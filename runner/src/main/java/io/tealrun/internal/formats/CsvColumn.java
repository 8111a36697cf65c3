package io.tealrun.internal.formats;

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
  private boolean hasDecimalComma;
  private boolean respellsNumbers;
  private boolean typed;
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
    if (stated == null
        ? ColumnTypes.staysText(shownAs, values, read.targetTypes())
        : !ColumnTypes.isNumeric(stated) && !ColumnTypes.isDated(stated)) {
      return new FileColumn(shownAs, stated == null ? ColumnTypes.TEXT : stated, values);
    }
    Optional<String> formatted = formats.typeOf(name, values, stated);
    if (formatted.isPresent()) {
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
    return new FileColumn(shownAs, type, values);
  }

  /** False if it has numbers that DuckDB would misread. */
  private boolean settleNumbers(FileRead read) {
    if (!values.hasOnly(Spelling.NUMBERS)) {
      return true;
    } else if (numbersKnown && unprovenMark != null) {
      throw unprovenMark.error(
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
  void checkStated(FileColumn settled, boolean ignoresErrors) {
    String type = settled.type();
    ColumnProfile judged = settled.profile();
    int misread = 0;
    if (ColumnTypes.isDated(type)) {
      misread =
          (dateOrder == null ? Spelling.OTHER_DATES : 0) | (ignoresErrors ? 0 : ~Spelling.DATES);
    } else if (ColumnTypes.isNumeric(type) && !respellsNumbers && !ignoresErrors) {
      misread = Spelling.NUMBERS & ~Spelling.PLAIN_NUMBERS;
    }
    Optional<Sample> value = judged.first(misread).or(() -> ColumnTypes.changedBy(judged, type));
    if (value.isPresent()) {
      throw value
          .get()
          .error(
              name,
              ", which %s cannot hold as it is. Give it another type in the reader's option types, or read it as VARCHAR and convert it in the query."
                  .formatted(type));
    }
  }

  /** How one thread is to respell its values in a file; null if they stay as they are. */
  @Nullable UnaryOperator<String> respelling(DecimalMark mark) {
    if (!typed) {
      return null;
    } else if (dateOrder != null) {
      return dateOrder.respelling();
    }
    return respellsNumbers && mark.respells() ? mark::respell : null;
  }
}
