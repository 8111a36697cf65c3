package io.tealrun.internal.catalog;

import io.tealrun.TealrunException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table's full name, in lower case because names ignore case.
 *
 * @param lakehouse the name it is attached under; empty for the connection's own
 */
public record TableName(Optional<String> lakehouse, String schema, String table) {
  /** What OneLake, ABFS or Windows would refuse, or what would be a path or a hidden folder. */
  private static final Pattern UNFIT =
      Pattern.compile("[\"'#%+:?`/\\\\*<>|\\p{Cntrl}]|^[. ]|[. ]$|^$|^.{201}");

  public TableName {
    lakehouse = lakehouse.map(name -> name.toLowerCase(Locale.ROOT));
    schema = checked("schema", schema).toLowerCase(Locale.ROOT);
    table = checked("table", table).toLowerCase(Locale.ROOT);
  }

  /** A table of the connection's own lakehouse. */
  public TableName(String schema, String table) {
    this(Optional.empty(), schema, table);
  }

  /** Reads {@code table}, {@code schema.table} or {@code lakehouse.schema.table}. */
  public static TableName parse(String text, String defaultSchema) {
    List<String> parts = List.of(text.split("\\.", -1));
    if (parts.size() > 3) {
      throw new TealrunException(
          "'"
              + text
              + "' is not a table name. Write table, schema.table or lakehouse.schema.table.");
    }
    return of(parts, defaultSchema);
  }

  static TableName of(List<String> parts, String defaultSchema) {
    int count = parts.size();
    return new TableName(
        count == 3 ? Optional.of(parts.get(0)) : Optional.empty(),
        count > 1 ? parts.get(count - 2) : defaultSchema,
        parts.get(count - 1));
  }

  /** The table that a dotted name would be in a lakehouse, if it is fit to be one. */
  public static Optional<TableName> ifFit(List<String> parts, String defaultSchema) {
    return parts.isEmpty() || parts.size() > 3 || !parts.stream().allMatch(TableName::isFit)
        ? Optional.empty()
        : Optional.of(of(parts, defaultSchema));
  }

  static boolean isFit(String name) {
    return !UNFIT.matcher(name).find();
  }

  static String checked(String what, String name) {
    if (!isFit(name)) {
      throw new TealrunException(
          "'"
              + name
              + "' is not a "
              + what
              + " name. It needs 1 to 200 characters, none of \" ' # % + : ? ` / \\ * < > |, and no dot or space at either end.");
    }
    return name;
  }

  public List<String> parts() {
    return Stream.concat(lakehouse.stream(), Stream.of(schema, table)).toList();
  }

  @Override
  public String toString() {
    return lakehouse.map(name -> name + ".").orElse("") + schema + "." + table;
  }
}
