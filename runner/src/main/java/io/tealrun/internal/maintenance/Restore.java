package io.tealrun.internal.maintenance;

import io.tealrun.RestoreResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderMove;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.result.ImmutableRestoreResult;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.TableOperation;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** Makes an earlier version the newest again, in one commit that moves no data. */
final class Restore {
  /** These describe the log rather than the rows, and must never go back. */
  private static final Pattern LASTING =
      Pattern.compile(
          "delta\\.(columnMapping\\.maxColumnId|enableInCommitTimestamps|inCommitTimestampEnablement\\w+|rowTracking\\.\\w+|rowTrackingSuspended)");

  private final TableSnapshot target;
  private final DeltaTable table;
  private final Author author;
  private final Batches batches;

  /** What has been looked into, so that a rebase looks only at what is new. */
  private final Set<DataFile> present = new HashSet<>();

  private final VacuumHorizon horizon;

  private int filesRemoved;
  private int filesAdded;

  Restore(TableSnapshot latest, long version, Author author) {
    this.target = TimeTravel.toVersion(latest, version);
    this.table = latest.table();
    this.author = author;
    this.batches = Batches.of(target);
    this.horizon = new VacuumHorizon(target);
  }

  TableOperation.Prepared<RestoreResult> prepare() {
    return new TableOperation.Ready<>(this::changeAfter, this::resultAt);
  }

  private RestoreResult resultAt(TableSnapshot committed) {
    return new ImmutableRestoreResult(
        table.name(), committed.version(), target.version(), filesRemoved, filesAdded);
  }

  Change changeAfter(Optional<TableSnapshot> latest) {
    TableSnapshot parent = latest.orElseThrow();
    TableDefinition definition = definition(parent);
    List<DataFile> added = parent.lacking(target.files());
    List<DataFile> removed = target.lacking(parent.files());
    table.checkWritable(Optional.of(parent), definition);
    WriteRules.checkClustering(parent, definition);
    if (!removed.isEmpty()) {
      WriteRules.checkRowsReplaceable(parent, parent.definition());
      WriteRules.checkRowsReplaceable(parent, definition);
    }
    checkPresent(added, parent);
    filesAdded = added.size();
    filesRemoved = removed.size();
    Map<String, String> parameters = new HashMap<>(author.notes());
    parameters.put("version", String.valueOf(target.version()));
    var note =
        new CommitNote(
            Operation.RESTORE,
            parameters,
            Map.of("numRestoredFiles", (long) filesAdded, "numRemovedFiles", (long) filesRemoved),
            /* blindAppend= */ false);
    return new Change(definition, added, removed, note, batches.recordedAfter(parent));
  }

  private TableDefinition definition(TableSnapshot parent) {
    TableDefinition old = target.definition();
    Map<String, String> properties = new HashMap<>(old.properties());
    properties.keySet().removeIf(LASTING.asMatchPredicate());
    Map<String, String> lasting = new HashMap<>(parent.definition().properties());
    lasting.keySet().removeIf(LASTING.asMatchPredicate().negate());
    properties.putAll(lasting);
    properties.compute(
        FolderMove.PROPERTY, (key, then) -> parent.definition().properties().get(key));
    if (parent.definition().enables(TableProperties.ROW_TRACKING_SUSPENDED)) {
      properties.remove(TableProperties.ROW_TRACKING); // Rows get no ids meanwhile.
    }
    // A column id is never given out twice, even if another engine has dropped column mapping
    // since.
    String oldMaxId = old.properties().get(TableDefinition.MAX_COLUMN_ID);
    if (oldMaxId != null) {
      properties.merge(
          TableDefinition.MAX_COLUMN_ID,
          oldMaxId,
          BinaryOperator.maxBy(Comparator.comparingLong(Long::parseLong)));
    }
    return new TableDefinition(
        ComputedColumn.Identity.keepingMarks(old, parent.definition()).schema(),
        old.partitionColumns(),
        properties,
        parent.definition().clusteringColumns(),
        old.description());
  }

  private void checkPresent(List<DataFile> files, TableSnapshot parent) {
    if (files.isEmpty()) {
      return;
    }
    var gone = new ConcurrentSkipListSet<String>();
    horizon.vacuumed(files, parent).forEach(file -> gone.add(file.path()));
    try {
      Parallel.forEach(
          files.stream().filter(present::add).toList(),
          file -> {
            if (file.locate(table.location()).status().isEmpty()) {
              gone.add(file.path());
            } else {
              DeletionVectors.positions(table, file); // Fails if the vector is gone or damaged.
            }
          });
    } catch (IOException | IllegalArgumentException | TealrunException e) {
      throw new TealrunException(refusal() + e.getMessage(), e);
    }
    if (!gone.isEmpty()) {
      throw new TealrunException(
          refusal()
              + "A vacuum or something else has deleted "
              + gone.size()
              + " of its files, such as "
              + gone.first()
              + ". Nothing was changed.");
    }
  }

  private String refusal() {
    return "Cannot restore table " + table.name() + " to version " + target.version() + ". ";
  }
}
