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
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells rows that are held in Java as a query, so that DuckDB makes a result set of them too. */
final class LiteralRows {
  private LiteralRows() {}

  /** Reads and closes the rows. */
  static String query(Rows rows) {
    try (rows) {
      List<Column> columns =
          rows.columns().isEmpty() ? List.of(new Column("Success", "BOOLEAN")) : rows.columns();
      List<List<@Nullable Object>> values =
          Stream.<List<@Nullable Object>>generate(ArrayList::new).limit(columns.size()).toList();
      while (rows.next()) {
        for (int i = 0; i < values.size(); i++) {
          values.get(i).add(rows.get(i));
        }
      }
      return IntStream.range(0, columns.size())
          .mapToObj(
              i ->
                  "CAST(unnest(%s) AS %s) AS %s"
                      .formatted(
                          list(values.get(i), columns.get(i)),
                          columns.get(i).type(),
                          identifier(columns.get(i).name())))
          .collect(joining(", ", "SELECT ", ""));
    }
  }

  /** DuckDB parses one long text far sooner than many short ones, as a list of columns has. */
  private static String list(List<@Nullable Object> values, Column column) {
    return column.type().matches("VARCHAR|INTEGER")
        ? "from_json_strict(%s, '[\"%s\"]')".formatted(string(Json.print(values)), column.type())
        : literal(values, new DuckType.ListOf(DuckType.parse(column.type())));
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
