package io.tealrun.internal.jdbc;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.JavaValues;
import io.tealrun.internal.sql.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells rows that are held in Java as a query, so that DuckDB makes a result set of them too. */
final class LiteralRows {
  private LiteralRows() {}

  /** Reads and closes the rows. */
  static String query(Rows rows) {
    try (rows) {
      List<Column> columns =
          rows.columns().isEmpty() ? List.of(new Column("Success", "BOOLEAN")) : rows.columns();
      List<DuckType> types = columns.stream().map(column -> DuckType.parse(column.type())).toList();
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(row(types, rows::get));
      }
      return "SELECT %s FROM (VALUES %s)%s"
          .formatted(
              IntStream.range(0, columns.size())
                  .mapToObj(
                      i ->
                          "CAST(col%s AS %s) AS %s"
                              .formatted(
                                  i, columns.get(i).type(), identifier(columns.get(i).name())))
                  .collect(joining(", ")),
              values.isEmpty() ? row(types, i -> null) : String.join(", ", values),
              values.isEmpty() ? " LIMIT 0" : "");
    }
  }

  private static String row(List<DuckType> types, IntFunction<@Nullable Object> values) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> literal(values.apply(i), types.get(i)))
        .collect(joining(", ", "(", ")"));
  }

  private static String literal(@Nullable Object value, DuckType type) {
    if (value == null) {
      return "NULL";
    } else if (type instanceof DuckType.ListOf list) {
      return ((List<?>) value)
          .stream().map(item -> literal(item, list.element())).collect(joining(", ", "[", "]"));
    } else if (type instanceof DuckType.MapOf map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(
                  entry ->
                      literal(entry.getKey(), map.key())
                          + ": "
                          + literal(entry.getValue(), map.value()))
              .collect(joining(", ", "MAP {", "}"));
    } else if (type instanceof DuckType.Struct struct) {
      return struct.members().stream()
          .map(
              member ->
                  string(member.name())
                      + ": "
                      + literal(((Map<?, ?>) value).get(member.name()), member.type()))
          .collect(joining(", ", "{", "}"));
    }
    // In one list, DuckDB would otherwise round values to a type that they share.
    return "CAST(%s AS %s)"
        .formatted(
            Literals.of(requireNonNullElse(JavaValues.infinity(value), value)),
            ((DuckType.Scalar) type).sql());
  }
}
