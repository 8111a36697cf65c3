package io.tealrun.internal.run;

import static java.util.stream.Collectors.groupingBy;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.Author;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the commits of runs in their tables' histories. It reads the whole of each log, since the
 * times in it come from other machines' clocks.
 */
final class RunCommits {

  private record StepOfRun(Optional<String> run, Optional<String> step) {
    static StepOfRun of(CommitInfo commit) {
      return new StepOfRun(commit.parameter(Author.RUN), commit.parameter(Author.STEP));
    }

    static StepOfRun of(String run, int position) {
      return new StepOfRun(Optional.of(run), Optional.of(String.valueOf(position)));
    }
  }

  /** A table's commits up to a version, and which of them no restore has undone. */
  private record Found(long version, Map<StepOfRun, List<CommitInfo>> made, Set<Long> inEffect) {}

  private final Lakehouse lakehouse;
  private final CommitCache cache;
  private final Map<String, Found> byTable = new ConcurrentHashMap<>();

  RunCommits(Lakehouse lakehouse, CommitCache cache) {
    this.lakehouse = lakehouse;
    this.cache = cache;
  }

  RunMoves moves(RecordedRun run) {
    return new RunMoves(run, lakehouse);
  }

  /** Whether a step after this one has committed to a table. */
  boolean madeAfter(String run, int position, TableSnapshot snapshot) {
    return History.newestFirst(snapshot, cache)
        .filter(commit -> commit.parameter(Author.RUN).equals(Optional.of(run)))
        .anyMatch(
            commit -> commit.parameter(Author.STEP).map(Integer::parseInt).orElse(-1) > position);
  }

  /** A step's commits to a table, newest first. */
  List<CommitInfo> made(String run, int position, String table) {
    return found(table).made().getOrDefault(StepOfRun.of(run, position), List.of());
  }

  /** A commit that a later RESTORE of its own run has undone counts, since the run meant that. */
  boolean isInEffect(CommitInfo commit, String table) {
    Found found = found(table);
    return found.inEffect().contains(commit.version())
        || found.made().values().stream()
            .flatMap(List::stream)
            .anyMatch(
                later ->
                    later.is(Operation.RESTORE)
                        && later.version() > commit.version()
                        && found.inEffect().contains(later.version())
                        && later.parameter(Author.RUN).equals(commit.parameter(Author.RUN)));
  }

  /** Whether a table's history has been erased since a run began, perhaps with its commits. */
  boolean erasedSince(RunLog.RunKey run, String table) {
    return lakehouse.table(TableName.parse(table, lakehouse.schema())).latest().stream()
        .flatMap(latest -> History.newestFirst(latest, cache))
        .anyMatch(
            commit ->
                LogCut.isSince(
                    commit,
                    commit.parameter(Author.RUN).equals(Optional.of(run.id()))
                        ? 0
                        : run.started()));
  }

  /** Those of a step's commits in a snapshot that {@link #made} has not seen. */
  Stream<CommitInfo> madeSince(String run, int position, String table, TableSnapshot snapshot) {
    Found seen = byTable.get(table);
    long version = seen == null ? -1 : seen.version();
    return History.newestFirst(snapshot, cache)
        .limit(Math.max(0, snapshot.version() - version))
        .filter(
            commit ->
                commit.changesRows() && StepOfRun.of(commit).equals(StepOfRun.of(run, position)));
  }

  private Found found(String table) {
    return byTable.computeIfAbsent(
        table,
        name ->
            lakehouse
                .table(TableName.parse(name, lakehouse.schema()))
                .latest()
                .map(this::find)
                .orElse(new Found(-1, Map.of(), Set.of())));
  }

  private Found find(TableSnapshot latest) {
    return new Found(
        latest.version(),
        History.newestFirst(latest, cache)
            .filter(CommitInfo::changesRows)
            .collect(groupingBy(StepOfRun::of)),
        History.inEffect(latest, cache).map(CommitInfo::version).collect(Collectors.toSet()));
  }
}
