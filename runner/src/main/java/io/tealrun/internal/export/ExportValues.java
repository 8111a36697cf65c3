package io.tealrun.internal.export;

import io.tealrun.Column;
import io.tealrun.ExportFormat;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Expressions that bring values through a format unchanged, where a plain COPY would not. */
final class ExportValues {
  /** The code points of =, +, -, @, a tab and a carriage return. */
  private static final String FORMULA = "61, 43, 45, 64, 9, 13";

  private static final String SIGNED_NUMBER = "[+-]\\d*\\.?\\d*";
  private static final Set<String> TEXT =
      Set.of("VARCHAR", "ENUM", "BLOB", "JSON", "UNION", "VARIANT");

  private ExportValues() {}

  static boolean isText(Column column) {
    return DuckType.parse(column.type()) instanceof DuckType.Scalar scalar
        && TEXT.contains(scalar.name());
  }

  /** Keeps a spreadsheet from running text as a formula. */
  static String defused(String value) {
    return "CASE WHEN ascii(%1$s) IN (%2$s) AND NOT regexp_full_match(%1$s, %3$s) THEN '''' || %1$s ELSE %1$s END"
        .formatted(value + "::VARCHAR", FORMULA, Quote.string(SIGNED_NUMBER));
  }

  static String exact(Column column, ExportFormat format) {
    String value = Quote.identifier(column.name());
    DuckType type = DuckType.parse(column.type());
    return switch (format) {
      case PARQUET ->
          mapped(value, type, (leaf, scalar) -> forParquet(leaf, scalar, column.name()));
      case JSON, JSONL -> mapped(value, type, ExportValues::forJson);
      case CSV -> value;
    };
  }

  /**
   * DuckDB would store a HUGEINT as a DOUBLE, and drop a time's offset and an interval's
   * microseconds.
   */
  private static String forParquet(String value, DuckType.Scalar type, String column) {
    return switch (type.name()) {
      case "HUGEINT", "UHUGEINT" ->
          refusing(
              value,
              "TRY_CAST(" + value + " AS DECIMAL(38, 0)) IS NULL",
              value + "::DECIMAL(38, 0)",
              column);
      case "INTERVAL" -> refusing(value, "microsecond(" + value + ") % 1000 <> 0", value, column);
      case "TIMETZ" -> value + "::VARCHAR";
      default -> value;
    };
  }

  private static String refusing(String value, String unfit, String otherwise, String column) {
    String message =
        "Column "
            + column
            + " has a value that Parquet cannot hold exactly. Cast it to VARCHAR in the query.";
    return "CASE WHEN %s IS NOT NULL AND %s THEN error(%s) ELSE %s END"
        .formatted(value, unfit, Quote.string(message), otherwise);
  }

  /** JSON has no NaN or infinity, so they become text. */
  private static String forJson(String value, DuckType.Scalar type) {
    return type.name().equals("DOUBLE") || type.name().equals("FLOAT")
        ? "CASE WHEN isfinite(%1$s) THEN to_json(%1$s) ELSE to_json(%1$s::VARCHAR) END"
            .formatted(value)
        : value;
  }

  /** Applies {@code leaf} to each scalar within a value. */
  private static String mapped(
      String value, DuckType type, BiFunction<String, DuckType.Scalar, String> leaf) {
    if (type instanceof DuckType.Scalar scalar) {
      return leaf.apply(value, scalar);
    } else if (type instanceof DuckType.ListOf list) {
      String item = mapped("item", list.element(), leaf);
      return item.equals("item")
          ? value
          : "list_transform(" + value + ", lambda item: " + item + ")";
    } else if (type instanceof DuckType.MapOf map) {
      String entries = "map_entries(" + value + ")";
      var entry =
          new DuckType.Struct(
              List.of(
                  new DuckType.Member("key", map.key()),
                  new DuckType.Member("value", map.value())));
      String changed = mapped(entries, new DuckType.ListOf(entry), leaf);
      return changed.equals(entries) ? value : "map_from_entries(" + changed + ")";
    }
    List<String> changes = new ArrayList<>();
    for (DuckType.Member member : ((DuckType.Struct) type).members()) {
      String part = "struct_extract(" + value + ", " + Quote.string(member.name()) + ")";
      String changed = mapped(part, member.type(), leaf);
      if (!changed.equals(part)) {
        changes.add(Quote.identifier(member.name()) + " := " + changed);
      }
    }
    return changes.isEmpty()
        ? value
        : "CASE WHEN %1$s IS NOT NULL THEN struct_update(%1$s, %2$s) END"
            .formatted(value, String.join(", ", changes));
  }
}
