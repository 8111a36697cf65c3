package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.QueryException;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.sql.ColumnUses;
import java.util.Collection;
import java.util.Optional;

/** Refuses a statement that needs both the spelling and the value of a file's column. */
public final class UsedSpellings {
  private UsedSpellings() {}

  /** For the query of a write, in which a cast of unnamed columns may be one of any. */
  public static void checkWritten(ColumnUses uses, Collection<FileColumn> columns) {
    check(uses, columns, uses.castsUnnamedToText());
  }

  static void check(ColumnUses uses, Collection<FileColumn> columns) {
    check(uses, columns, /* castsAll= */ false);
  }

  private static void check(ColumnUses uses, Collection<FileColumn> columns, boolean castsAll) {
    for (FileColumn column : columns) {
      Optional<String> lost = column.lostSpelling();
      Optional<String> kept = column.keptSpelling();
      if (lost.isPresent() && !column.isStated() && (castsAll || uses.castsToText(column.name()))) {
        throw new QueryException(
            "%1$s, which is read as %2$s, so a cast to text would not give it as it was typed. Give the reader the option types = {%3$s: %5$s} and convert it where the query needs its value, or types = {%3$s: %4$s} to have it respelled."
                .formatted(
                    lost.get(),
                    column.type(),
                    string(column.name()),
                    string(column.type()),
                    string(column.type().replaceFirst("^[^\\[]+", "VARCHAR"))));
      } else if (kept.isPresent() && uses.compares(column.name())) {
        throw new QueryException(
            "%s, which was read as text to keep its spelling, and would be compared as text. Convert it where the query compares it, or give the reader its type in the option types."
                .formatted(kept.get()));
      }
    }
  }
}
