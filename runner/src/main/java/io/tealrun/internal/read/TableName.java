package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table's schema and name, in lower case because names ignore case. */
public record TableName(String schema, String table) {
  /** What OneLake, ABFS or Windows would refuse, or what would be a path or a hidden folder. */
  private static final Pattern UNFIT =
      Pattern.compile("[\"'#%+:?`/\\\\*<>|\\p{Cntrl}]|^[. ]|[. ]$|^$|^.{201}");

  public TableName {
    schema = checked("schema", schema).toLowerCase(Locale.ROOT);
    table = checked("table", table).toLowerCase(Locale.ROOT);
  }

  /** Reads {@code table} or {@code schema.table}. */
  public static TableName parse(String text, String defaultSchema) {
    String[] parts = text.split("\\.", -1);
    if (parts.length > 2) {
      throw new TealrunException(
          "'" + text + "' is not a table name. Write table or schema.table.");
    }
    return parts.length == 1
        ? new TableName(defaultSchema, text)
        : new TableName(parts[0], parts[1]);
  }

  /** The table that a dotted name in SQL would be, if it could be one at all. */
  public static Optional<TableName> of(List<String> parts, String defaultSchema) {
    if (parts.isEmpty() || parts.size() > 2 || !parts.stream().allMatch(TableName::isFit)) {
      return Optional.empty();
    }
    return Optional.of(
        new TableName(
            parts.size() == 2 ? parts.get(0) : defaultSchema, parts.get(parts.size() - 1)));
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

  @Override
  public String toString() {
    return schema + "." + table;
  }
}
