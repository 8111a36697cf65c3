package io.tealrun.internal.formats;

import io.tealrun.internal.sql.ColumnUses;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The columns of the tables that a file's rows may go to. They settle what the file leaves open,
 * such as whether 1.10 is a number or a code.
 *
 * @param byName each column's type as DuckDB spells it, by its name in lower case
 * @param replaced whether the write replaces those columns, which then only lend their type to a
 *     column that has no value
 * @param wantsText whether numbers such as 19,90 are to stay text, for the query to convert
 * @param names the columns that a write fills, in order, for a file that names none itself
 * @param uses what the statement does with the columns on their way
 */
public record TargetTypes(
    Map<String, String> byName,
    boolean replaced,
    boolean wantsText,
    List<String> names,
    ColumnUses uses) {
  /** For a query that does not bind otherwise. */
  public static final TargetTypes OF_QUERY = new TargetTypes(Map.of(), false, true, List.of());

  public static final TargetTypes NONE = new TargetTypes(Map.of(), false);

  public TargetTypes(
      Map<String, String> byName, boolean replaced, boolean wantsText, List<String> names) {
    this(byName, replaced, wantsText, names, ColumnUses.NONE);
  }

  public TargetTypes(Map<String, String> byName, boolean replaced) {
    this(byName, replaced, false, List.of());
  }

  public TargetTypes with(ColumnUses statement) {
    return new TargetTypes(byName, replaced, wantsText, names, statement);
  }

  /** What the columns of a file without a header are called. */
  public static List<String> namesWithoutHeader(int columns) {
    return CsvNames.distinct(Collections.nCopies(columns, ""));
  }

  /** The type that a column of this name has to be converted to, or the empty string. */
  String binding(String column) {
    return binding(column, replaced ? "" : of(column));
  }

  /** The same for a column or field that has this type in the table. */
  String binding(String column, String inTable) {
    if (uses.needsOnlyText(column)) {
      return ColumnTypes.TEXT;
    }
    // As text, 9 would come after 10.
    return inTable.equals(ColumnTypes.TEXT) && uses.compares(column) ? "" : inTable;
  }

  /** The empty string if there is no such column. */
  String of(String column) {
    return byName.getOrDefault(column.toLowerCase(Locale.ROOT), "");
  }
}
