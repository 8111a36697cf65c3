package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.Json;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.UnknownOutcomeException;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.read.LakehouseSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of a write's SQL against one snapshot of its table. */
record WriteAttempt(
    WriteRequest request, DeltaTable table, LakehouseSession session, Staging staging) {
  /** Empty if the table changed in a way that makes the staged files unfit to commit. */
  Optional<WriteResult> run() {
    Optional<TableSnapshot> base = session.pins().snapshot(request.table());
    if (base.isPresent()) {
      if (mode() == Mode.IGNORE) {
        return Optional.of(skipped(base.get(), "the table exists"));
      }
      table.checkWritable(base, base.get().definition());
    }
    var target = new TargetDefinition(base, request.options());
    TableDefinition configured = target.withProperties();
    if (base.isPresent() && mode() == Mode.OVERWRITE) {
      WriteRules.checkRowsReplaceable(base.get(), configured);
    }
    request.leading().forEach(session::run);
    TableDefinition definition = session.query(request.query(), query -> stage(query, target));
    if (base.isPresent()
        && mode() == Mode.APPEND
        && staging.rows() == 0
        && definition.equals(base.get().definition())) {
      return Optional.of(skipped(base.get(), "the query returned no rows"));
    }
    return commit(base, definition);
  }

  private TableDefinition stage(String query, TargetDefinition target) {
    List<Column> columns = session.duckdb().describe(query);
    DuckType.Struct source = DuckType.of(columns);
    TableDefinition definition;
    List<Field> sortBy;
    String converted;
    try {
      ColumnNames.checkDistinct(columns);
      ColumnNames.checkAliased(session.duckdb(), query, columns);
      definition = target.fitting(source);
      sortBy = target.sortColumns(definition);
      converted = Conversion.select(session.duckdb(), query, source, definition.schema());
    } catch (TealrunException e) {
      throw new TealrunException(
          request.query().place() + ": Cannot write " + table.name() + ". " + e.getMessage(), e);
    }
    table.checkWritable(target.base(), definition);
    target.base().ifPresent(base -> WriteRules.checkClustering(base, definition));
    staging.write(converted, definition, sortBy);
    return definition;
  }

  private Optional<WriteResult> commit(Optional<TableSnapshot> staged, TableDefinition definition) {
    Optional<TableSnapshot> base = staged;
    // Every lost race is another writer's progress, so this ends when they do.
    for (int losses = 1; ; losses++) {
      List<DataFile> removed =
          mode() == Mode.OVERWRITE ? base.map(TableSnapshot::files).orElse(List.of()) : List.of();
      Optional<TableSnapshot> committed;
      try {
        committed =
            table.commit(
                base, new Change(definition, staging.files(), removed, note(definition, removed)));
      } catch (UnknownOutcomeException | Error e) {
        staging.keep();
        throw e;
      }
      if (committed.isPresent()) {
        staging.keep();
        return Optional.of(
            new WriteResult(
                table.name(),
                committed.get().version(),
                staging.rows(),
                staging.bytes(),
                Optional.empty()));
      }
      Conflicts.pause(Math.min(losses, 4));
      base = table.latest();
      if (!Conflicts.canRebase(staged, base, session.pins(), request.table())) {
        return Optional.empty();
      }
    }
  }

  private CommitNote note(TableDefinition definition, List<DataFile> removed) {
    Map<String, String> parameters = new HashMap<>(request.origin());
    parameters.put("mode", mode().name().charAt(0) + mode().label().substring(1));
    parameters.put("partitionBy", Json.print(definition.partitionColumns()));
    Map<String, String> metrics =
        Map.of(
            "numFiles",
            String.valueOf(staging.files().size()),
            "numOutputRows",
            String.valueOf(staging.rows()),
            "numOutputBytes",
            String.valueOf(staging.bytes()),
            "numRemovedFiles",
            String.valueOf(removed.size()));
    return new CommitNote(
        "WRITE",
        parameters,
        metrics,
        mode() == Mode.APPEND && !session.pins().hasRead(request.table()));
  }

  private WriteResult skipped(TableSnapshot snapshot, String reason) {
    return new WriteResult(table.name(), snapshot.version(), 0, 0, Optional.of(reason));
  }

  private Mode mode() {
    return request.options().mode();
  }
}
