package io.tealrun.internal.read;

import java.util.List;
import io.tealrun.internal.sql.Statement;
import java.util.stream.Stream;
import io.tealrun.internal.sql.TokenCursor;
import static java.util.stream.Collectors.joining;
import static io.tealrun.internal.sql.Quote.string;
/** Answers {@code SHOW TABLES} from the lakehouse's folders, so that no table is opened. */
final class ShowTables {
  private ShowTables() {}

  /** The statement as a plain query if it is a {@code SHOW TABLES}, and otherwise as it is. */
  static Statement answer(Statement statement, Lakehouse lakehouse, SharedObjects shared) {
    var in = new TokenCursor(statement.tokens());
    if (in.accept("SHOW", "ALL", "TABLES") && in.atEnd()) {
      Stream<String> rows = lakehouse.schemas().stream().flatMap(schema -> lakehouse.tables(schema).stream()
          .map(table -> "{schema: " + string(schema) + ", name: " + string(table) + "}"));
      return statement.withText(query(rows, "STRUCT(schema VARCHAR, name VARCHAR)"));
    } else if (!in.accept("SHOW", "TABLES")) {
      return statement;
    }
    List<String> schema = in.accept("FROM") ? in.dottedName() : List.of();
    if (!in.atEnd() || schema.size() > 1) {
      return statement;
    }
    Stream<String> names = schema.isEmpty()
        ? Stream.concat(lakehouse.tables(lakehouse.schema()).stream(), shared.relationNames().stream())
        : lakehouse.tables(schema.get(0)).stream();
    return statement.withText(query(names.distinct().map(name -> "{name: " + string(name) + "}"), "STRUCT(name VARCHAR)"));
  }

  private static String query(Stream<String> rows, String type) {
    return "FROM (SELECT unnest([" + rows.collect(joining(", ")) + "]::" + type + "[], recursive := true)) ORDER BY ALL";
  }
}
