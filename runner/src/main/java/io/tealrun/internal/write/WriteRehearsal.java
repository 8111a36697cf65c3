package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.read.Lakehouse;
import io.tealrun.internal.read.LakehouseSession;
import io.tealrun.internal.sql.Quote;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    Optional<TableSnapshot> base = session.pins().snapshot(request.table());
    base.ifPresent(snapshot -> table.checkWritable(base, snapshot.definition()));
    TableDefinition definition =
        session.query(
            request.query(),
            query -> {
              List<Column> columns = session.duckdb().describe(query);
              try {
                return fit(query, columns, new TargetDefinition(base, current, request.options()));
              } catch (TealrunException e) {
                throw new TealrunException(
                    request.query().place()
                        + ": Cannot write "
                        + request.table()
                        + ". "
                        + e.getMessage(),
                    e);
              }
            });
    bindOptions(definition);
    return definition;
  }

  private TableDefinition fit(String query, List<Column> described, TargetDefinition target) {
    Session duckdb = session.duckdb();
    List<Column> columns =
        request.terms().map(terms -> terms.rename(described, target.current())).orElse(described);
    ColumnNames.checkDistinct(columns);
    ColumnNames.checkAliased(duckdb, query, columns);
    DuckType.Struct source = DuckType.of(columns);
    TableDefinition definition = target.fitting(source);
    target.sortColumns(definition);
    duckdb.describe(Conversion.select(duckdb, query, source, definition.schema()));
    var given =
        new DeltaType.Struct(
            columns.stream()
                .flatMap(column -> definition.schema().field(column.name()).stream())
                .toList());
    request.options().key().forEach(name -> TargetDefinition.column(given, "key", name));
    request.options().checks().forEach(check -> checkColumns(check, definition.schema()));
    return definition;
  }

  private static void checkColumns(Check check, DeltaType.Struct schema) {
    if (check instanceof Check.NotNull notNull) {
      notNull.columns().forEach(name -> TargetDefinition.column(schema, "not_null", name));
    } else if (check instanceof Check.Unique unique) {
      unique.columns().forEach(name -> TargetDefinition.column(schema, "unique", name));
    } else if (check instanceof Check.AcceptedValues accepted) {
      TargetDefinition.column(schema, "accepted_values", accepted.column());
    }
  }

  private void bindOptions(TableDefinition definition) {
    if (request.where().isEmpty() && request.sqlChecks().isEmpty()) {
      return;
    }
    session
        .duckdb()
        .execute(
            definition.schema().fields().stream()
                .map(
                    field ->
                        "NULL::" + field.type().sql() + " AS " + Quote.identifier(field.name()))
                .collect(
                    Collectors.joining(
                        ", ", "CREATE TEMP VIEW " + WriteRequest.RESULT + " AS SELECT ", "")));
    Stream.concat(
            request
                .where()
                .map(
                    where ->
                        where.withText("FROM " + WriteRequest.RESULT + " WHERE " + where.text()))
                .stream(),
            request.options().checks().stream()
                .map(request.sqlChecks()::get)
                .filter(Objects::nonNull))
        .forEach(query -> session.query(query, session.duckdb()::describe));
  }
}
