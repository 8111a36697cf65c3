package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.ChangeFeed.Part;
import io.tealrun.internal.delta.ChangeFeed.Role;
import io.tealrun.internal.delta.ColumnHistory.Reading;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * Works out a {@link ChangeFeed} from the commits of its range. It lists the table's files only for
 * a remove action that does not describe its own.
 */
final class ChangeFeedReader {
  private static final int THREADS = 16;

  /** A commit with the files that it removes, and how to read those and its own. */
  private record Step(LoggedCommit commit, List<DataFile> removed, Reading before, Reading after) {}

  private final CommitTimes times;
  private final TableSnapshot latest;
  private final DeltaTable table;
  private final long first;
  private final LongPredicate counts;
  private final List<LoggedCommit> commits;
  private final ChangeFeed empty;

  /** The files seen so far, by decoded path. */
  private final Map<String, DataFile> known = new HashMap<>();

  private boolean listed;

  /** {@code counts} tells the versions whose changes are wanted. */
  ChangeFeedReader(CommitTimes times, long first, long last, LongPredicate counts) {
    this.counts = counts;
    this.times = times;
    this.latest = times.latest();
    this.table = latest.table();
    this.first = first;
    List<Long> versions = LongStream.rangeClosed(first, last).boxed().toList();
    versions.forEach(times::require);
    this.empty = ChangeFeed.empty(table, TimeTravel.toVersion(latest, last).definition());
    this.commits =
        table.reading(
            () -> Parallel.map(versions, THREADS, version -> LoggedCommit.read(table, version)));
  }

  ChangeFeed read() {
    Reading[] readings = readings();
    List<Step> steps = new ArrayList<>();
    for (LoggedCommit commit : commits) {
      int index = steps.size();
      List<DataFile> removed =
          commit.removes().stream()
              .filter(remove -> commit.changeFiles().isEmpty() && remove.changesData())
              .map(remove -> removedFile(remove, readings[index].definition()))
              .toList();
      commit
          .adds()
          .forEach(add -> known.put(DataFile.decoded(add.path()), FileActions.dataFile(add)));
      steps.add(new Step(commit, removed, readings[index], readings[index + 1]));
    }
    try {
      List<List<Part>> parts = Parallel.map(steps, THREADS, this::parts);
      return new ChangeFeed(
          table, empty.definition(), parts.stream().flatMap(List::stream).toList());
    } catch (IOException e) {
      throw table.failure("read", e);
    }
  }

  /** How to read the files from before each commit, and lastly those of the last. */
  private Reading[] readings() {
    var readings = new Reading[commits.size() + 1];
    readings[commits.size()] = new Reading(empty.definition(), Optional.empty());
    for (int i = commits.size() - 1; i >= 0; i--) {
      LoggedCommit commit = commits.get(i);
      boolean same = commit.definition().isEmpty() || (i == 0 && commit.removes().isEmpty());
      readings[i] =
          same
              ? readings[i + 1]
              : ColumnHistory.before(commit, definitionBefore(i), readings[i + 1]);
    }
    return readings;
  }

  private TableDefinition definitionBefore(int index) {
    for (int i = index - 1; i >= 0; i--) {
      Optional<TableDefinition> definition = commits.get(i).definition();
      if (definition.isPresent()) {
        return definition.get();
      }
    }
    // The version before the range may be gone, so it is opened only if no other will do.
    return TimeTravel.toVersion(latest, index > 0 ? first : Math.max(0, first - 1)).definition();
  }

  /** A remove action need give no more than a path and a deletion vector. */
  private DataFile removedFile(Action remove, TableDefinition definition) {
    String path = DataFile.decoded(remove.path());
    ObjectNode body = remove.body();
    boolean described =
        body.path("size").asLong() > 0
            && (definition.partitionColumns().isEmpty() || !body.path("partitionValues").isEmpty());
    if (!described && !known.containsKey(path) && !listed && first > 0) {
      listed = true;
      TimeTravel.toVersion(latest, first - 1)
          .files()
          .forEach(file -> known.putIfAbsent(DataFile.decoded(file.path()), file));
    }
    DataFile added = known.get(path);
    if (added != null) {
      body.put("size", added.size()).put("modificationTime", added.modificationTime());
      added.partitionValues().forEach(body.putObject("partitionValues")::put);
    } else if (described) {
      body.put("modificationTime", body.path("deletionTimestamp").asLong());
    } else {
      throw new TealrunException(
          "The log of table %s removes the file %s, which it never added."
              .formatted(table.name(), path));
    }
    return FileActions.dataFile(remove);
  }

  private List<Part> parts(Step step) {
    LoggedCommit commit = step.commit();
    if (!counts.test(commit.version())) {
      return List.of();
    } else if (!commit.changeFiles().isEmpty()) {
      return parts(commit, Role.CHANGES, commit.changeFiles(), step.after());
    }
    boolean hasFinalColumns = step.after().definition().equals(empty.definition());
    List<DataFile> added =
        commit.adds().stream()
            .filter(Action::changesData)
            .map(FileActions::dataFile)
            .map(file -> hasFinalColumns ? file : file.withoutBounds())
            .toList();
    FileDifference difference = FileDifference.between(table, step.removed(), added);
    List<DataFile> lost = difference.lost();
    List<DataFile> gained = difference.gained();
    List<Part> parts = new ArrayList<>();
    parts.addAll(
        parts(commit, gained.isEmpty() ? Role.DELETED : Role.REPLACED, lost, step.before()));
    parts.addAll(
        parts(commit, lost.isEmpty() ? Role.INSERTED : Role.REPLACING, gained, step.after()));
    return parts;
  }

  private List<Part> parts(LoggedCommit commit, Role role, List<DataFile> files, Reading reading) {
    if (!files.isEmpty() && reading.obstacle().isPresent()) {
      throw new TealrunException(
          "The changes to %s in version %s do not fit the columns at the end of the range: %s. table_changes can read those before and after that version apart."
              .formatted(table.name(), commit.version(), reading.obstacle().get()));
    }
    Instant time = times.of(commit.version(), commit.info());
    return files.stream()
        .map(file -> new Part(commit.version(), time, role, file, reading.definition()))
        .toList();
  }
}
