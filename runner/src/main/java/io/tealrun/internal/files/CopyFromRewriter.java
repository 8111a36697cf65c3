package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns {@code COPY t FROM 'file'} into an INSERT from a reader, whose files are then checked like
 * any others. Columns are matched as COPY matches them: by name in JSON, and otherwise by position.
 */
public final class CopyFromRewriter {
  /** Text with more decimals than the types hold in which it is compared. */
  private static final String TOO_FINE = "(\\.\\d{18}|:\\d\\d\\.\\d{6})\\d*[1-9]";

  private final Session session;
  private final String table;
  private final List<String> tableName;

  /** With its parentheses; empty if there is none. */
  private final String columnList;

  private final String path;
  private final Optional<CopyOptions> options;

  private CopyFromRewriter(Statement copy, Session session) {
    this.session = session;
    var in = new TokenCursor(copy.tokens());
    in.accept("COPY");
    List<Token> name = in.skipTo("(", "FROM");
    table = CheckedCalls.oneLine(name);
    tableName = new TokenCursor(name).dottedName();
    columnList = CheckedCalls.oneLine(in.skipTo("FROM"));
    in.accept("FROM");
    int start = in.position();
    if (in.at("(")) {
      in.skip();
      String expression = CheckedCalls.oneLine(copy.tokens().subList(start, in.position()));
      path = session.strings("SELECT coalesce(" + expression + "::VARCHAR, '')").get(0);
    } else {
      path = String.join(".", in.dottedName());
    }
    options = CopyOptions.parse(in);
  }

  /** The statement itself if it is malformed or has another format, which DuckDB then reports. */
  public static Statement rewrite(Statement copy, Session session) {
    try {
      return new CopyFromRewriter(copy, session)
          .insert()
          .map(insert -> new Edits(copy).replace(0, copy.text().length(), insert).apply())
          .orElse(copy);
    } catch (DuckException e) {
      if (e.missingTable().isPresent()) {
        return copy;
      }
      throw e.at(copy);
    }
  }

  private Optional<String> insert() {
    if (options.isEmpty() || path.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = columns();
    Map<String, String> given = options.get().forReader();
    String query =
        switch (options.get().format().orElseGet(this::formatByName)) {
          case "csv" -> {
            given.putIfAbsent(CheckedCalls.HIVE, "false");
            yield typedRead("read_csv", columns, given);
          }
          case "json", "jsonl", "ndjson" -> {
            given.put("records", "true");
            yield typedRead("read_json", columns, given);
          }
          case "parquet" -> {
            // These say how a file was written, and COPY takes them when it reads one too.
            given.keySet().removeAll(List.of("codec", "compression", "row_group_size"));
            yield exactRead("read_parquet", columns, given);
          }
          case "xlsx" -> exactRead("read_xlsx", columns, given);
          default -> "";
        };
    return query.isEmpty()
        ? Optional.empty()
        : Optional.of("INSERT INTO %s (%s) %s".formatted(table, names(columns), query));
  }

  private String formatByName() {
    String extension = BarePaths.extension(shownPath());
    return extension.matches("parquet|json|jsonl|ndjson|xlsx") ? extension : "csv";
  }

  /** Without a URL's query, which may hold a secret. */
  private String shownPath() {
    return path.contains("://") ? path.replaceFirst("(?s)\\?.*=.*", "") : path;
  }

  private List<Column> columns() {
    if (!columnList.isEmpty()) {
      return session.describe(
          "SELECT " + columnList.substring(1, columnList.length() - 1) + " FROM " + table);
    }
    // DESCRIBE does not tell generated columns, but shows their expression where a default is.
    List<String> generated =
        session.strings(
            """
            SELECT column_name FROM duckdb_columns()
            WHERE is_generated AND lower(table_name) = %s AND (column_name, column_default) IN (
              SELECT (name, dflt_value) FROM pragma_table_info(%s))"""
                .formatted(string(Names.fold(tableName.get(tableName.size() - 1))), string(table)));
    return session.describe("FROM " + table).stream()
        .filter(column -> !generated.contains(column.name()))
        .toList();
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(column -> identifier(column.name())).collect(joining(", "));
  }

  private String call(String reader, Map<String, String> given) {
    var call = new StringBuilder(reader + "(" + string(path));
    given.forEach((name, value) -> call.append(", " + identifier(name) + " := " + value));
    return call.append(')').toString();
  }

  private String typedRead(String reader, List<Column> columns, Map<String, String> given) {
    given.put(
        "columns",
        columns.stream()
            .map(column -> string(column.name()) + ": " + string(column.type()))
            .collect(joining(", ", "{", "}")));
    return "SELECT " + names(columns) + " FROM " + call(reader, given);
  }

  /** The star keeps any further column of the file, for INSERT to refuse. */
  private String exactRead(String reader, List<Column> columns, Map<String, String> given) {
    return "SELECT * REPLACE (%s) FROM %s AS copied(%s)"
        .formatted(
            columns.stream()
                .map(column -> exactCast(column) + " AS " + identifier(column.name()))
                .collect(joining(", ")),
            call(reader, given),
            names(columns));
  }

  /** A value is unchanged if it converts back, or is text that spells the same number or time. */
  private String exactCast(Column column) {
    String value = "copied." + identifier(column.name());
    if (column.type().equals("VARCHAR")) {
      return value;
    }
    String cast = "TRY_CAST(" + value + " AS " + column.type() + ")";
    List<String> sameText = new ArrayList<>();
    for (String exact : List.of("DECIMAL(38, 18)", "TIMESTAMPTZ", "UUID")) {
      sameText.add(
          "coalesce(TRY_CAST(%1$s::VARCHAR AS %3$s)::VARCHAR, '') IS NOT DISTINCT FROM TRY_CAST(%2$s::VARCHAR AS %3$s)::VARCHAR"
              .formatted(value, cast, exact));
    }
    return ("CASE WHEN cast_to_type(%2$s, %1$s) IS NOT DISTINCT FROM %1$s THEN %2$s"
            + " WHEN typeof(%1$s) = 'VARCHAR' AND (%3$s)"
            + " AND NOT regexp_matches(%1$s::VARCHAR, %6$s) THEN %2$s"
            + " ELSE error(%4$s || %1$s::VARCHAR || %5$s) END")
        .formatted(
            value,
            cast,
            String.join(" OR ", sameText),
            string(shownPath() + ": Column " + column.name() + " has the value «"),
            string(
                "», which %s cannot hold as it is. Give the column another type, or INSERT from the file with a cast."
                    .formatted(column.type())),
            string(TOO_FINE));
  }
}
