package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.List;

/** A table of DuckDB's that files fill, and the casts that round none of their values into it. */
final class FilledTable {
  /** Text with more decimals than the types hold in which it is compared. */
  private static final String TOO_FINE = "(\\.\\d{18}|:\\d\\d\\.\\d{6})\\d*[1-9]";

  private final Session session;
  private final List<Token> name;
  private final List<Token> columnList;

  /** {@code columnList} has its parentheses, and is empty if there is none. */
  FilledTable(Session session, List<Token> name, List<Token> columnList) {
    this.session = session;
    this.name = name;
    this.columnList = columnList;
  }

  String sql() {
    return CheckedCalls.oneLine(name);
  }

  /** Those that the statement fills, in order. */
  List<Column> columns() {
    if (!columnList.isEmpty()) {
      String list = CheckedCalls.oneLine(columnList);
      return session.describe("SELECT " + list.substring(1, list.length() - 1) + " FROM " + sql());
    }
    List<String> parts = new TokenCursor(name).dottedName();
    // DESCRIBE does not tell generated columns, but shows their expression where a default is.
    List<String> generated =
        session.strings(
            """
            SELECT column_name FROM duckdb_columns()
            WHERE is_generated AND lower(table_name) = %s AND (column_name, column_default) IN (
              SELECT (name, dflt_value) FROM pragma_table_info(%s))"""
                .formatted(string(Names.fold(parts.get(parts.size() - 1))), string(sql())));
    return session.describe("FROM " + sql()).stream()
        .filter(column -> !generated.contains(column.name()))
        .toList();
  }

  static String names(List<Column> columns) {
    return columns.stream().map(column -> identifier(column.name())).collect(joining(", "));
  }

  /** Without a URL's query, which may hold a secret. */
  static String shownPath(String path) {
    return path.contains("://") ? path.replaceFirst("(?s)\\?.*=.*", "") : path;
  }

  /**
   * Converts the column's namesake in the relation {@code copied}, or fails. A value is unchanged
   * if it converts back, prints the same, or is text that spells the same number, time or list.
   *
   * @param place what the error starts with
   * @param advice what it ends with
   */
  static String exactCast(Column column, String place, String advice) {
    String value = "copied." + identifier(column.name());
    if (column.type().equals("VARCHAR")) {
      return value;
    }
    String cast = "TRY_CAST(" + value + " AS " + column.type() + ")";
    List<String> sameText = new ArrayList<>();
    for (String exact : List.of("DECIMAL(38, 18)", "TIMESTAMPTZ", "UUID", "INTERVAL")) {
      if (!exact.equals("INTERVAL") || column.type().equals(exact)) {
        sameText.add(
            "coalesce(TRY_CAST(%1$s::VARCHAR AS %3$s)::VARCHAR, '') IS NOT DISTINCT FROM TRY_CAST(%2$s::VARCHAR AS %3$s)::VARCHAR"
                .formatted(value, cast, exact));
      }
    }
    sameText.add(
        "replace(%s::VARCHAR, ' ', '') = replace(%s::VARCHAR, ' ', '')".formatted(value, cast));
    if (column.type().equals("BOOLEAN")) {
      sameText.add(cast + " IS NOT NULL");
    }
    return ("CASE WHEN cast_to_type(%2$s, %1$s) IS NOT DISTINCT FROM %1$s THEN %2$s"
            + " WHEN %2$s::VARCHAR = %1$s::VARCHAR THEN %2$s"
            + " WHEN typeof(%1$s) = 'VARCHAR' AND (%3$s)"
            + " AND NOT regexp_matches(%1$s::VARCHAR, %6$s) THEN %2$s"
            + " ELSE error(%4$s || %1$s::VARCHAR || %5$s) END")
        .formatted(
            value,
            cast,
            String.join(" OR ", sameText),
            string(place + "Column " + column.name() + " has the value «"),
            string("», which %s cannot hold as it is. %s".formatted(column.type(), advice)),
            string(TOO_FINE));
  }
}
