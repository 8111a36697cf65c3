package io.tealrun.internal.kinds;

import io.tealrun.RestoreResult;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.UpkeepStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.StatementResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** RESTORE, to a version or a time. */
record RestoreCommand(TableName table, ParsedStatement statement, UpkeepStatement.Restore clauses)
    implements TableCommand {
  @Override
  public StatementResult execute(Sessions sessions, Author author) {
    RestoreResult result =
        new Maintenance(sessions, author)
            .restore(
                table,
                transaction -> version(transaction.session(), transaction.base().orElseThrow()));
    return new StatementResult(
        UpkeepCommand.numbers(
            List.of("version", "restored_version", "files_removed", "files_restored"),
            result.version(),
            result.restoredVersion(),
            result.filesRemoved(),
            result.filesRestored()),
        new ImmutableWriteResult(
            result.table(), result.version(), 0, 0, List.of(), Optional.empty(), Optional.empty()));
  }

  private long version(LakehouseSession session, TableSnapshot latest) {
    long value =
        value(session)
            .orElseThrow(
                () ->
                    StatementRules.refusal(
                        statement, "What follows AS OF is NULL, or is not a whole value."));
    return clauses.byTime()
        ? TimeTravel.toTime(latest, Instant.ofEpochMilli(value)).version()
        : value;
  }

  /** The version, or the time in milliseconds. */
  private Optional<Long> value(LakehouseSession session) {
    String query =
        (clauses.byTime()
                ? "SELECT epoch_ms((%s)::TIMESTAMPTZ)"
                : "SELECT CASE WHEN (%1$s)::DOUBLE %% 1 = 0 THEN (%1$s)::BIGINT END")
            .formatted(clauses.value());
    return session
        .query(statement.statement().withText(query), session.duckdb()::keep)
        .rows()
        .stream()
        .limit(1)
        .map(row -> row.get(0))
        .filter(Long.class::isInstance)
        .map(Long.class::cast)
        .findFirst();
  }

  /**
   * A version that earlier steps have yet to make is taken to have the columns foreseen by then.
   */
  @Override
  public void plan(LakehouseSession session, Catalog catalog) {
    TableDefinition unused = UpkeepCommand.definitionOf(this, session);
    Optional<Long> value = value(session);
    TableSnapshot latest = session.snapshots().snapshot(table).orElse(null);
    if (latest == null || value.isEmpty()) {
      return;
    }
    if (clauses.byTime()) {
      catalog.foresee(
          table, TimeTravel.toTime(latest, Instant.ofEpochMilli(value.get())).definition());
    } else if (value.get() <= latest.version()) {
      catalog.foresee(table, TimeTravel.toVersion(latest, value.get()).definition());
    }
  }
}
