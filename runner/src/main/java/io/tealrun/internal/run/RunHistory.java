package io.tealrun.internal.run;

import io.tealrun.RunSummary;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseLayout;
import io.tealrun.internal.result.ImmutableRunSummary;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The recorded runs of all of a lakehouse's pipelines, and the undos of them. Making one lists
 * them, and reads only the undos.
 */
final class RunHistory {
  private static final String LAST = "last";
  private static final int READERS = 8;

  /** Far more than a machine's clock and its store's differ by. */
  static final Duration CLOCK_SLACK = Duration.ofHours(1);

  private record Listed(RunLog log, RunLog.RunKey key) {
    LoggedRun read() {
      return new LoggedRun(log, key);
    }
  }

  /** Newest first. */
  private final List<Listed> runs = new ArrayList<>();

  private final RunLog undos;

  /** For each run of a pipeline, the newest undo of it or of one of its undos. */
  private final Map<String, LoggedRun> lastUndos = new HashMap<>();

  RunHistory(Lakehouse lakehouse) {
    Location folder = LakehouseLayout.ownFolder(lakehouse).resolve(RunLog.RUNS);
    this.undos = new RunLog(folder.resolve(RunLog.UNDOS));
    List<RunLog> logs = new ArrayList<>(List.of(undos));
    try {
      logs.addAll(
          inParallel(
              folder.list().stream()
                  .filter(
                      entry -> entry.isFolder() && !entry.location().name().equals(RunLog.UNDOS))
                  .toList(),
              entry -> new RunLog(entry.location())));
    } catch (IOException e) {
      throw Failures.ofIo("Cannot list the runs in " + folder.url() + ": " + e, e);
    }
    logs.forEach(log -> log.runs().forEach(key -> runs.add(new Listed(log, key))));
    runs.sort(Comparator.comparingLong((Listed run) -> run.key.started()).reversed());
    inParallel(undos.runs(), key -> new LoggedRun(undos, key))
        .forEach(undo -> lastUndos.put(undo.origin(), undo));
  }

  private static <T, R> List<R> inParallel(List<T> items, Function<T, R> reader) {
    try {
      return Parallel.map(items, READERS, reader::apply);
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read the run log: " + e, e);
    }
  }

  RunLog undos() {
    return undos;
  }

  List<RunSummary> summaries(int limit) {
    if (limit < 1) {
      throw new TealrunException("The limit is " + limit + ", and must be at least 1.");
    }
    return inParallel(runs.stream().limit(limit).toList(), run -> summary(run.read()));
  }

  RunSummary summary(LoggedRun run) {
    RunSummary.Status status =
        undoOf(run)
            .map(
                undo ->
                    undo.ending() == RunSummary.Status.SUCCEEDED
                        ? RunSummary.Status.UNDONE
                        : RunSummary.Status.PARTLY_UNDONE)
            .orElseGet(run::ending);
    return new ImmutableRunSummary(
        run.id(),
        run.pipeline,
        Instant.ofEpochMilli(run.key.started()),
        status,
        run.failedTask,
        run.undoing.map(LoggedRun.Undoing::run),
        run.tables());
  }

  /** The undo that has taken a run back, or begun to, unless that has been undone in turn. */
  Optional<LoggedRun> undoOf(LoggedRun run) {
    return Optional.ofNullable(lastUndos.get(run.origin()))
        .filter(undo -> undo.depth() % 2 != run.depth() % 2);
  }

  /** The run that an id, the start of one, or the word {@code last} stands for. */
  LoggedRun find(String wanted) {
    String start = wanted.strip().toLowerCase(Locale.ROOT);
    if (start.equals(LAST)) {
      return last();
    }
    List<Listed> found =
        runs.stream().filter(run -> !start.isEmpty() && run.key.id().startsWith(start)).toList();
    if (found.isEmpty()) {
      throw new TealrunException(
          "No recorded run has the id '%s'. tealrun runs lists those that there are."
              .formatted(wanted));
    } else if (found.size() > 1) {
      throw new TealrunException(
          "The ids of %s runs start with '%s', such as %s and %s. Give more of the id."
              .formatted(found.size(), wanted, found.get(0).key.id(), found.get(1).key.id()));
    }
    return found.get(0).read();
  }

  /** The run of a pipeline that was started or resumed last, whatever has become of it. */
  private LoggedRun last() {
    List<Listed> ofPipelines = runs.stream().filter(run -> !run.log.equals(undos)).toList();
    if (ofPipelines.isEmpty()) {
      throw new TealrunException("This lakehouse has no recorded run to undo.");
    }
    Listed newest = ofPipelines.get(0);
    Instant since = Instant.ofEpochMilli(newest.key.started()).minus(CLOCK_SLACK);
    return inParallel(
            ofPipelines.stream()
                .filter(run -> run.equals(newest) || run.log.wasWrittenAfter(run.key, since))
                .toList(),
            Listed::read)
        .stream()
        .max(Comparator.comparingLong(run -> run.begun))
        .orElseThrow();
  }
}
