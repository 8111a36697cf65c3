package io.tealrun.internal.write;

import io.tealrun.RestoreResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes an earlier version the newest again, in one commit that moves no data. */
final class Restore {
  /** These describe the log rather than the rows, and must never go back. */
  private static final Pattern LASTING =
      Pattern.compile(
          "delta\\.(columnMapping\\.maxColumnId|enableInCommitTimestamps|inCommitTimestampEnablement\\w+|rowTracking\\.\\w+|rowTrackingSuspended)");

  private final TableSnapshot latest;
  private final TableSnapshot target;
  private final DeltaTable table;

  Restore(TableSnapshot latest, long version) {
    this.latest = latest;
    this.target = TimeTravel.toVersion(latest, version);
    this.table = latest.table();
  }

  /** Empty if the table was replaced or redefined meanwhile. */
  Optional<RestoreResult> run(Staging staging) {
    var tried = new ArrayDeque<Change>();
    return Conflicts.commit(
            table,
            staging,
            Optional.of(latest),
            parent -> {
              tried.push(change(parent.orElseThrow()));
              return tried.element();
            },
            newer -> newer.acceptsFilesOf(latest))
        .map(
            committed ->
                new RestoreResult(
                    table.name(),
                    committed.version(),
                    target.version(),
                    tried.element().removed().size(),
                    tried.element().added().size()));
  }

  private Change change(TableSnapshot parent) {
    TableDefinition definition = definition(parent);
    List<DataFile> added = onlyIn(target, parent);
    List<DataFile> removed = onlyIn(parent, target);
    table.checkWritable(Optional.of(parent), definition);
    WriteRules.checkClustering(parent, definition);
    if (!removed.isEmpty()) {
      WriteRules.checkRowsReplaceable(parent, parent.definition());
      WriteRules.checkRowsReplaceable(parent, definition);
    }
    checkPresent(added, parent);
    var note =
        new CommitNote(
            VacuumHorizon.RESTORE,
            Map.of("version", String.valueOf(target.version())),
            Map.of(
                "numRestoredFiles",
                String.valueOf(added.size()),
                "numRemovedFiles",
                String.valueOf(removed.size())),
            /* blindAppend= */ false);
    return new Change(definition, added, removed, note, Batches.restoring(parent, target));
  }

  private TableDefinition definition(TableSnapshot parent) {
    TableDefinition old = target.definition();
    Map<String, String> properties = new HashMap<>(old.properties());
    properties.keySet().removeIf(LASTING.asMatchPredicate());
    parent
        .definition()
        .properties()
        .forEach(
            (key, value) -> {
              if (LASTING.matcher(key).matches()) {
                properties.put(key, value);
              }
            });
    if (parent.definition().enables(TableProperties.ROW_TRACKING_SUSPENDED)) {
      properties.remove(TableProperties.ROW_TRACKING); // Rows get no ids meanwhile.
    }
    // A column id is never given out twice, even if another engine has dropped column mapping
    // since.
    Optional.ofNullable(old.properties().get(TableDefinition.MAX_COLUMN_ID))
        .ifPresent(
            id ->
                properties.merge(
                    TableDefinition.MAX_COLUMN_ID,
                    id,
                    BinaryOperator.maxBy(Comparator.comparingLong(Long::parseLong))));
    return new TableDefinition(
        old.schema(), old.partitionColumns(), properties, parent.definition().clusteringColumns());
  }

  private static List<DataFile> onlyIn(TableSnapshot one, TableSnapshot other) {
    Set<List<?>> shared =
        other.files().stream().map(Conflicts::identity).collect(Collectors.toSet());
    return one.files().stream().filter(file -> !shared.contains(Conflicts.identity(file))).toList();
  }

  private void checkPresent(List<DataFile> files, TableSnapshot parent) {
    if (files.isEmpty()) {
      return;
    }
    var gone = new ConcurrentSkipListSet<String>();
    VacuumHorizon.condemned(target, files, parent).forEach(file -> gone.add(file.path()));
    try {
      Parallel.forEach(
          files,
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
