package io.tealrun.internal.run;

import static java.util.stream.Collectors.groupingBy;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.Author;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the commits of one run in its tables' histories. */
final class RunCommits {
  static final String STEP = "step";

  /** Far more than any two machines' clocks differ by. */
  private static final Duration CLOCK_SLACK = Duration.ofHours(1);

  /** The run's commits to one table, by the position of the step that made them. */
  private record Found(Map<String, List<CommitInfo>> made, Set<Long> inEffect) {}

  private final Lakehouse lakehouse;
  private final RunLog.RunKey run;
  private final Map<String, Found> byTable = new HashMap<>();

  RunCommits(Lakehouse lakehouse, RunLog.RunKey run) {
    this.lakehouse = lakehouse;
    this.run = run;
  }

  /** The step's commits to a table that no restore has undone. */
  List<CommitInfo> inEffect(int position, String table) {
    return made(position, table).stream().filter(commit -> isInEffect(commit, table)).toList();
  }

  boolean isInEffect(CommitInfo commit, String table) {
    return found(table).inEffect().contains(commit.version());
  }

  /** Newest first. */
  List<CommitInfo> made(int position, String table) {
    return found(table).made().getOrDefault(String.valueOf(position), List.of());
  }

  /** Those of these commits, which come newest first, that changed rows on behalf of the run. */
  Stream<CommitInfo> among(Stream<CommitInfo> commits) {
    Instant since = Instant.ofEpochMilli(run.started()).minus(CLOCK_SLACK);
    return commits
        .takeWhile(commit -> !commit.time().orElse(since).isBefore(since))
        .filter(
            commit ->
                commit.changesRows() && commit.parameter(Author.RUN).equals(Optional.of(run.id())));
  }

  private Found found(String table) {
    return byTable.computeIfAbsent(
        table,
        name ->
            lakehouse
                .table(TableName.parse(name, lakehouse.schema()))
                .latest()
                .map(this::find)
                .orElse(new Found(Map.of(), Set.of())));
  }

  private Found find(TableSnapshot latest) {
    return new Found(
        among(History.newestFirst(latest))
            .collect(groupingBy(commit -> commit.parameter(STEP).orElse(""))),
        among(History.inEffect(latest)).map(CommitInfo::version).collect(Collectors.toSet()));
  }
}
