package io.tealrun.internal.run;

import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import io.tealrun.TaskResult.Status;
import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.storage.Secrets;
import io.tealrun.internal.write.BadRowsException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline: decides for each step whether it runs, and collects how they ended. */
final class PipelineRun {
  private final ResolvedPipeline pipeline;
  private final Progress progress;
  private final RunningSteps running;
  private final RunOptions options;
  private final BitSet selected;
  private final Journal journal;
  private final Evidence evidence;
  private final long start = System.nanoTime();

  PipelineRun(
      ResolvedPipeline pipeline,
      Optional<String> name,
      RunOptions options,
      Sessions sessions,
      Progress progress,
      RunningSteps running) {
    this.pipeline = pipeline;
    this.progress = progress;
    this.running = running;
    this.options = options;
    this.selected = Selection.of(options.selection(), pipeline);
    this.evidence = new Evidence(sessions);
    this.journal =
        options.resumes()
            ? Journal.resume(sessions.lakehouse(), name, pipeline.steps(), selected)
            : Journal.start(sessions.lakehouse(), name, pipeline.steps(), selected);
  }

  RunResult run() {
    List<Step> steps = pipeline.steps();
    progress.tell(listener -> listener.runStarted(steps.stream().map(Step::task).toList()));
    Map<Integer, TaskResult> ended = new ConcurrentHashMap<>();
    new Scheduler(pipeline.graph(), steps.size(), options.parallelism())
        .run(
            position -> {
              TaskResult result = announced(run(position));
              ended.put(position, result);
              return result.status() != Status.FAILED && result.status() != Status.NOTHING_TO_DO;
            });
    List<TaskResult> results =
        IntStream.range(0, steps.size())
            .mapToObj(
                position ->
                    Optional.ofNullable(ended.get(position))
                        .orElseGet(
                            () ->
                                announced(
                                    result(
                                        steps.get(position),
                                        Step.Ending.of(Status.NOT_RUN),
                                        elapsed(),
                                        null))))
            .toList();
    var result = new RunResult(journal.runId(), results, elapsed(), pipeline.plan());
    if (result.succeeded()) {
      journal.finish();
    }
    return result;
  }

  private TaskResult run(int position) {
    Step step = pipeline.steps().get(position);
    Duration started = elapsed();
    try {
      return result(step, runIfNeeded(position, step), started, null);
    } catch (RuntimeException e) {
      TealrunException error =
          e instanceof TealrunException known ? known : new TealrunException(e.toString(), e);
      return result(step, Step.Ending.of(Status.FAILED), started, error);
    }
  }

  private Step.Ending runIfNeeded(int position, Step step) {
    if (!step.preparesSession() && journal.isDone(position)) {
      return Step.Ending.of(Status.SKIPPED, "it was done before the run was resumed");
    } else if (!step.preparesSession() && !journal.isSelected(position)) {
      return Step.Ending.of(Status.SKIPPED, "it was not selected");
    }
    Evidence.Fingerprint inputs = evidence.of(step, pipeline.footprints().get(position));
    Optional<String> change =
        options.skipsUnchanged() ? evidence.change(step, inputs) : Optional.empty();
    Step.Ending ending;
    if (options.skipsUnchanged() && change.isEmpty()) {
      ending = Step.Ending.of(Status.SKIPPED, "nothing has changed since its last commit");
    } else {
      progress.tell(listener -> listener.taskStarted(step.task()));
      ending = running.run(step, origin -> journal.track(position, origin).noting(inputs.notes()));
    }
    // A commit is its own record.
    if (!ending.written().map(WriteResult::committed).orElse(false)
        && !step.preparesSession()
        && ending.status() != Status.NOTHING_TO_DO) {
      journal.markDone(position);
    }
    return new Step.Ending(ending.status(), ending.reason().or(() -> change), ending.written());
  }

  private TaskResult announced(TaskResult result) {
    progress.tell(listener -> listener.taskFinished(result));
    return result;
  }

  private TaskResult result(
      Step step, Step.Ending ending, Duration started, @Nullable TealrunException error) {
    Optional<WriteResult> written = ending.written();
    return new TaskResult(
        step.name(),
        ending.status(),
        step.table().map(TableName::toString),
        written
            .filter(unused -> step.table().isPresent())
            .map(write -> OptionalLong.of(write.version()))
            .orElse(OptionalLong.empty()),
        written.map(WriteResult::rowsWritten).orElse(0L),
        written.map(WriteResult::bytesWritten).orElse(0L),
        written.map(WriteResult::columns).orElse(List.of()),
        started,
        ending.status() == Status.NOT_RUN ? Duration.ZERO : elapsed().minus(started),
        ending.reason().map(Secrets::mask),
        Optional.ofNullable(error).map(BadRowsException::masked));
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
