package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import java.util.Optional;

/**
 * Works out what a write would make of its table, by DuckDB's binder alone. What would stop the
 * write is thrown.
 */
public record WriteRehearsal(WriteRequest request, Lakehouse lakehouse, LakehouseSession session) {
  /** Whether the write would leave a table that exists as it is, without running its query. */
  public boolean isSkipped(Optional<TableDefinition> current) {
    request.terms().ifPresent(terms -> terms.checkExistence(request.table().toString(), current));
    return current.isPresent() && request.mode() == Mode.IGNORE;
  }

  /** The table after the write, once the session has run the leading statements. */
  public TableDefinition outcome(Optional<TableDefinition> current) {
    DeltaTable table =
        lakehouse.readOnly()
            ? lakehouse.table(request.table())
            : lakehouse.tableToWrite(request.table());
    Optional<TableSnapshot> base = session.snapshots().snapshot(request.table());
    base.ifPresent(snapshot -> table.checkWritable(base, snapshot.definition()));
    TableDefinition definition =
        session.query(
            request.query(),
            query -> fit(query, new TargetDefinition(base, current, request.options())));
    bindOptions(definition);
    return definition;
  }

  private TableDefinition fit(String query, TargetDefinition target) {
    Session duckdb = session.duckdb();
    QueryFit fit = QueryFit.of(request, duckdb, query, target);
    return request.atQuery(
        () -> {
          duckdb.describe(fit.converted(duckdb));
          request.options().key().forEach(name -> Merge.key(fit.given(), name));
          return fit.definition();
        });
  }

  private void bindOptions(TableDefinition definition) {
    if (request.where().isEmpty() && request.options().checks().isEmpty()) {
      return;
    }
    session
        .duckdb()
        .execute("CREATE TEMP VIEW " + WriteRequest.RESULT + " AS " + definition.emptyQuery());
    request
        .where()
        .map(where -> ReplacePredicate.on(definition.schema(), where))
        .ifPresent(
            where ->
                session.query(
                    where.withText("FROM " + WriteRequest.RESULT + " WHERE " + where.text()),
                    session.duckdb()::describe));
    request.checks().bind(session, definition.columns());
  }
}
