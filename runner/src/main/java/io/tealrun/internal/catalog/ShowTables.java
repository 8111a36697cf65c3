package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TokenCursor;
import java.util.List;
import java.util.stream.Stream;

/** Answers {@code SHOW TABLES} from the lakehouse's folders, so that no table is opened. */
final class ShowTables {
  private ShowTables() {}

  /** The statement with a plain query in place of each {@code SHOW TABLES}. */
  static Statement answer(Statement statement, Lakehouse lakehouse, SharedObjects shared) {
    var edits = new Edits(statement);
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      int start = in.peek().offset();
      String answer;
      if (in.accept("SHOW", "ALL", "TABLES")) {
        answer =
            query(
                lakehouse.schemas().stream()
                    .flatMap(
                        schema ->
                            lakehouse.tables(schema).stream()
                                .map(
                                    table ->
                                        "{schema: "
                                            + string(schema)
                                            + ", name: "
                                            + string(table)
                                            + "}")),
                "STRUCT(schema VARCHAR, name VARCHAR)");
      } else if (in.accept("SHOW", "TABLES", "FROM")) {
        answer = names(tablesOf(in.dottedName(), lakehouse).stream());
      } else if (in.accept("SHOW", "TABLES")) {
        answer =
            names(
                Stream.concat(
                    lakehouse.tables(lakehouse.schema()).stream(),
                    shared.relationNames().stream()));
      } else {
        in.next();
        continue;
      }
      edits.replace(start, in.atEnd() ? statement.text().length() : in.peek().offset(), answer);
    }
    return edits.apply();
  }

  /** Another schema than the connection's is named to be read, so it has to be there. */
  private static List<String> tablesOf(List<String> schema, Lakehouse lakehouse) {
    List<String> tables = lakehouse.tables(schema);
    if (tables.isEmpty() && !String.join(".", schema).equalsIgnoreCase(lakehouse.schema())) {
      lakehouse
          .name(Stream.concat(schema.stream(), Stream.of("any")).toList())
          .ifPresent(lakehouse::requireSchemaOf);
    }
    return tables;
  }

  private static String names(Stream<String> names) {
    return query(
        names.distinct().map(name -> "{name: " + string(name) + "}"), "STRUCT(name VARCHAR)");
  }

  private static String query(Stream<String> rows, String type) {
    return "FROM (SELECT unnest(["
        + rows.collect(joining(", "))
        + "]::"
        + type
        + "[], recursive := true)) ORDER BY ALL";
  }
}
