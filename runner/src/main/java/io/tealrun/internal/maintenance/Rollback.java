package io.tealrun.internal.maintenance;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConflictException;
import io.tealrun.internal.write.ConflictRetry;
import io.tealrun.internal.write.StateReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts one table back as it was before a run, in one commit, unless that would take back another
 * writer's work.
 *
 * @param before the version to go back to, which is -1 if the run made the table
 */
public record Rollback(String name, String id, String run, long before, CommitCache commits) {
  /** Throws unless the commit could be made now. Changes nothing. */
  public void check(TableSnapshot latest, Sessions sessions, Author author) {
    checkOnlyWriter(latest);
    Change unused = changeAfter(latest, author);
    if (before == Timeline.ABSENT) {
      return;
    }
    try (LakehouseSession session = sessions.open(Optional.empty())) {
      var reader = new StateReader(latest.table(), session);
      Batches.of(TimeTravel.toVersion(latest, before)).states().forEach(reader::checkWhole);
    }
  }

  /** Throws if the table is another one, or has a write that is not the run's. */
  public void checkOnlyWriter(TableSnapshot latest) {
    if (!latest.id().equals(id)) {
      throw moved();
    }
    Timeline timeline = Timeline.of(latest, commits);
    if (!timeline.isAsAt(before)) {
      timeline.checkOnlyWriter(run, before, name);
    }
  }

  /** The version that is checked is the one that the commit follows, so no write slips between. */
  public void commit(DeltaTable table, Author author) {
    ConflictRetry.run(
        name,
        () -> {
          long begun = System.nanoTime();
          TableSnapshot parent = latest(table);
          TableSnapshot committed =
              table
                  .commit(Optional.of(parent), changeAfter(parent, author))
                  .orElseThrow(() -> new ConflictException(name));
          LogCut.checkNotCutAfter(parent, begun);
          return committed;
        });
  }

  /** The table's newest version, which has no write that is not the run's. */
  public TableSnapshot latest(DeltaTable table) {
    TableSnapshot latest = table.latest().orElseThrow(this::moved);
    checkOnlyWriter(latest);
    return latest;
  }

  public ConcurrentWriteException moved() {
    return new ConcurrentWriteException("Another writer has just dropped or renamed " + name + ".");
  }

  private Change changeAfter(TableSnapshot parent, Author author) {
    parent.table().checkMaintainable(parent);
    if (before != Timeline.ABSENT) {
      return new Restore(parent, before, author).changeAfter(Optional.of(parent));
    }
    WriteRules.checkRowsReplaceable(parent, parent.definition());
    var note =
        new CommitNote(
            Operation.TRUNCATE,
            author.noting(Map.of(Timeline.RESTORED, String.valueOf(before))).notes(),
            Map.of("numRemovedFiles", (long) parent.files().size()),
            /* blindAppend= */ false);
    return new Change(
        parent.definition(), List.of(), parent.files(), note, Batches.freeingAll(parent));
  }
}
