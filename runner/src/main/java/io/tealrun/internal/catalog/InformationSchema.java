package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Names;
import java.util.List;
import java.util.Optional;

/**
 * Fits DuckDB's {@code information_schema} to one session, by leaving out other sessions' objects
 * and adding the stored views.
 */
record InformationSchema(Session session, Sessions sessions, TableViews tables) {
  private static final String SCHEMA = "#listings";

  /**
   * Makes a view of one of its listings without other sessions' objects, and gives its name; empty
   * for any other name.
   */
  Optional<String> ownListing(List<String> name) {
    String key = Names.key(name);
    if (!key.matches("information_schema\\.(tables|columns|views|schemata)")) {
      return Optional.empty();
    }
    boolean ofSchemas = key.endsWith(".schemata");
    String listing = key.substring(key.indexOf('.') + 1);
    session.defineView(
        tables.createSchema(SCHEMA),
        listing,
        "FROM system.%1$s WHERE %2$s <> %3$s AND (%4$s = %5$s OR NOT regexp_full_match(%4$s, %6$s))"
            .formatted(
                key,
                ofSchemas ? "schema_name" : "table_schema",
                string(SCHEMA),
                ofSchemas ? "catalog_name" : "table_catalog",
                string(session.catalog()),
                string(Database.CATALOG_NAMES)));
    return Optional.of(identifier(SCHEMA) + "." + identifier(listing));
  }

  /**
   * Adds stand-ins that have their columns. Making the views themselves would show their inner
   * schemas too.
   */
  void addStoredViews() {
    var views = new StoredViews(sessions.lakehouse());
    for (String schema : views.schemas()) {
      for (String name : views.in(List.of(schema))) {
        if (!tables.has(List.of(schema, name))) {
          columnsOf(new TableName(schema, name))
              .ifPresent(columns -> addStandIn(schema, name, columns));
        }
      }
    }
  }

  private Optional<List<Column>> columnsOf(TableName view) {
    try (LakehouseSession other = sessions.open(Optional.empty())) {
      return other.columnsOfView(view);
    } catch (QueryException reportedWhenItIsUsed) {
      return Optional.empty();
    }
  }

  private void addStandIn(String schema, String name, List<Column> columns) {
    session.execute(
        "CREATE VIEW IF NOT EXISTS %s.%s AS SELECT %s WHERE error(%s)"
            .formatted(
                tables.createSchema(schema),
                identifier(name),
                columns.stream()
                    .map(column -> "NULL::" + column.type() + " AS " + identifier(column.name()))
                    .collect(joining(", ")),
                string(
                    "Beside information_schema, the view "
                        + schema
                        + "."
                        + name
                        + " can be read only by spelling its name out.")));
  }
}
