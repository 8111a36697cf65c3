package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import java.util.List;
import java.util.Optional;

/**
 * Shows stored views in a session's {@code information_schema}, as stand-ins that have their
 * columns. Making the views themselves would show their inner schemas too.
 */
record InformationSchema(Session session, Sessions sessions, TableViews tables) {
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
