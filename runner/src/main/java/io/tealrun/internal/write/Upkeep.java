package io.tealrun.internal.write;

import static io.tealrun.internal.delta.TableProperties.ROW_TRACKING;

import io.tealrun.OptimizeResult;
import io.tealrun.RestoreResult;
import io.tealrun.TealrunException;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts, restores and vacuums tables. */
public record Upkeep(Sessions sessions) {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  public OptimizeResult optimize(String table) {
    onLatest(table, Upkeep::repair);
    return onLatest(
        table,
        (snapshot, session, staging) -> {
          List<List<DataFile>> bins = CompactionPlan.full(snapshot.files());
          if (!bins.isEmpty() && snapshot.definition().enables(ROW_TRACKING)) {
            throw new TealrunException(
                "Cannot optimize table "
                    + snapshot.table().name()
                    + ". It tracks rows ("
                    + ROW_TRACKING
                    + "), and rewriting its files here would change their ids. Optimize it with Spark.");
          }
          return compact(snapshot, bins, /* auto= */ false, session, staging);
        });
  }

  /** Repairs what tealrun 0.1.0 left in a table's log that other engines misread. */
  private static Optional<TableSnapshot> repair(
      TableSnapshot base, LakehouseSession session, Staging staging) {
    DeltaTable table = base.table();
    if (!table.checkpoints().needRepair(base)) {
      table.checkpoints().repairAll(base);
      return Optional.of(base);
    }
    // A new version also makes a Spark session that has the table open read it afresh.
    var note =
        new CommitNote("OPTIMIZE", Map.of("repair", "true"), Map.of(), /* blindAppend= */ false);
    return Conflicts.commit(
        table,
        staging,
        Optional.of(base),
        parent -> new Change(base.definition(), List.of(), List.of(), note),
        latest -> latest.acceptsFilesOf(base));
  }

  public RestoreResult restore(String table, long version) {
    return onLatest(
        table, (snapshot, session, staging) -> new Restore(snapshot, version).run(staging));
  }

  public VacuumResult vacuum(String table, VacuumOptions options) {
    return onLatest(
        table,
        (snapshot, session, staging) -> {
          snapshot.table().checkpoints().checkUndamaged(snapshot);
          return new Vacuum(snapshot, staging, options).run();
        });
  }

  /** Tries once, and never fails: the append has committed, and the next one will try again. */
  void compactIfDue(TableName name) {
    if (sessions.compactAfter().isEmpty()) {
      return;
    }
    try {
      sessions
          .lakehouse()
          .table(name)
          .recent()
          .filter(
              snapshot -> !snapshot.definition().enables(ROW_TRACKING) && snapshot.isWorthListing())
          .ifPresent(
              snapshot -> {
                List<List<DataFile>> bins =
                    CompactionPlan.afterAppend(
                        snapshot.files(), sessions.compactAfter().getAsInt());
                if (!bins.isEmpty()) {
                  attempt(
                      snapshot,
                      (base, session, staging) ->
                          compact(base, bins, /* auto= */ true, session, staging));
                }
              });
    } catch (RuntimeException e) {
      LOG.warn("The append to {} is committed, but compacting its small files failed", name, e);
    }
  }

  private static Optional<OptimizeResult> compact(
      TableSnapshot base,
      List<List<DataFile>> bins,
      boolean auto,
      LakehouseSession session,
      Staging staging) {
    DeltaTable table = base.table();
    if (bins.isEmpty()) {
      return Optional.of(new OptimizeResult(table.name(), base.version(), 0, 0));
    }
    var rewrite = new Rewrite(session, staging, table, base.definition());
    bins.forEach(bin -> rewrite.copy(bin, List.of()));
    List<DataFile> removed = bins.stream().flatMap(List::stream).toList();
    List<DataFile> added = staging.files();
    var note =
        new CommitNote(
            "OPTIMIZE",
            Map.of("auto", String.valueOf(auto)),
            Map.of(
                "numAddedFiles",
                String.valueOf(added.size()),
                "numAddedBytes",
                String.valueOf(staging.bytes()),
                "numRemovedFiles",
                String.valueOf(removed.size())),
            /* blindAppend= */ false);
    return Conflicts.commit(
            table,
            staging,
            Optional.of(base),
            parent -> new Change(base.definition(), added, removed, note),
            latest -> Conflicts.canCompact(base, latest, removed))
        .map(
            committed ->
                new OptimizeResult(
                    table.name(), committed.version(), removed.size(), added.size()));
  }

  private <T> T onLatest(String tableName, Job<T> job) {
    TableName name = TableName.parse(tableName, sessions.lakehouse().schema());
    DeltaTable table = sessions.lakehouse().tableToWrite(name);
    return Conflicts.rerun(
        table.name(),
        () -> {
          TableSnapshot snapshot =
              table
                  .latest()
                  .orElseThrow(() -> new TableListing(sessions.lakehouse()).noSuchTable(name));
          table.checkMaintainable(snapshot);
          return attempt(snapshot, job);
        });
  }

  private <T> Optional<T> attempt(TableSnapshot snapshot, Job<T> job) {
    try (LakehouseSession session = sessions.open(Optional.empty());
        var staging =
            new Staging(snapshot.table(), session, sessions.lakehouse().stores().transfers())) {
      return job.run(snapshot, session, staging);
    }
  }

  private interface Job<T> {
    /** Empty if the table changed so that the job has to start again. */
    Optional<T> run(TableSnapshot snapshot, LakehouseSession session, Staging staging);
  }
}
