package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.sql.Positions;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Answers {@code SHOW TABLES} from the lakehouse's folders, so that no table is opened. */
final class ShowTables {
  private ShowTables() {}

  /** A plain query that gives the listing. */
  static String answer(Positions.Listing listing, Lakehouse lakehouse, Catalog connection) {
    if (listing.all()) {
      return query(
          lakehouse.schemas().stream()
              .flatMap(
                  schema ->
                      lakehouse.tables(schema).stream()
                          .map(
                              table ->
                                  "{schema: " + string(schema) + ", name: " + string(table) + "}")),
          "STRUCT(schema VARCHAR, name VARCHAR)");
    } else if (!listing.schema().isEmpty()) {
      return names(tablesOf(listing.schema(), lakehouse).stream());
    }
    return names(
        Stream.of(
                lakehouse.tables(lakehouse.schema()),
                connection.all(View.class).keySet(),
                connection.all(TemporaryTable.class).keySet())
            .flatMap(Collection::stream));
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
        + "[], recursive := true)) ORDER BY ALL ASC";
  }
}
