package io.tealrun.internal.run;

import static java.util.stream.Collectors.toSet;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.InvalidPipelineException;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.TaskResult.Status;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.report.LoggingListener;
import io.tealrun.internal.result.ImmutableRunResult;
import io.tealrun.internal.result.ImmutableTaskResult;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run of a pipeline: decides for each step whether it runs, and collects how they ended. */
final class PipelineRun {
  private static final String UNCHANGED = "nothing has changed since its last commit";

  private final ResolvedPipeline pipeline;
  private final Progress progress;
  private final RunningSteps running;
  private final Optional<String> name;
  private final RunOptions options;
  private final Sessions sessions;
  private final CommitCache commits = new CommitCache();

  /** The steps to run now. */
  private final BitSet selected;

  /** Those of a resumed run that a selection leaves for later. */
  private final BitSet postponed = new BitSet();

  private final BitSet done;
  private final List<String> owners;
  private final SessionReplay replay;
  private final Optional<Resumption> resumption;

  /** The own names of the selected steps, in a full refresh. */
  private final Set<String> refreshed;

  private final RunLog log;
  private final RunRecorder recorder;
  private final StopSignal stop;
  private final List<String> warnings = new ArrayList<>();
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
    this.name = name;
    this.options = options;
    this.selected = Selection.of(options.selection(), pipeline);
    this.sessions = sessions;
    this.owners = Fingerprint.owners(name, pipeline.steps());
    this.log = new RunLog(sessions.lakehouse(), name);
    this.resumption = options.resumes() ? Optional.of(resume()) : Optional.empty();
    boolean refreshes =
        resumption
            .map(resumed -> resumed.refreshes(options.isFullRefresh()))
            .orElse(options.isFullRefresh());
    this.done = resumption.map(Resumption::done).orElseGet(BitSet::new);
    this.replay =
        new SessionReplay(
            pipeline, sessions, done, resumption.map(Resumption::earlierSteps).orElse(Map.of()));
    replay.check(running.connection());
    BitSet wanted = resumption.map(Resumption::selected).orElse(selected);
    wanted.stream()
        .filter(position -> !selected.get(position) && isWork(position))
        .forEach(postponed::set);
    selected.and(wanted);
    this.refreshed =
        refreshes
            ? wanted.stream()
                .mapToObj(position -> pipeline.steps().get(position).ownName())
                .collect(toSet())
            : Set.of();
    warnings.addAll(PipelineChecks.lostWrites(pipeline).values());
    warnings.addAll(pipeline.temporaryObjects(sessions));
    if (resumption.isEmpty() && options.selection().isEmpty() && !log.unfinished().isEmpty()) {
      warnings.add(
          "The last run of %s did not finish. This one starts from the first task, and repeats any appends that it made. Next time, --resume continues where a run stopped."
              .formatted(name.orElseThrow()));
    }
    RunLog.RunKey run = resumption.map(Resumption::run).orElseGet(log::newRun);
    if (resumption.isPresent() && new LoggedRun(log, run).mayBeGoing()) {
      log.markStop(run);
    }
    this.recorder = new RunRecorder(log, run, running.connection(), sessions.lakehouse().draft());
    boolean partial =
        IntStream.range(0, pipeline.steps().size())
            .anyMatch(position -> isWork(position) && !wanted.get(position));
    recorder.start(pipeline.steps(), wanted, done, partial && resumption.isEmpty(), refreshes);
    this.stop = new StopSignal(run.id(), log.nextStop(run));
  }

  private Resumption resume() {
    if (options.isDryRun()) {
      throw new InvalidPipelineException(
          "A dry run cannot be resumed. Select the tasks to try instead.");
    } else if (name.isEmpty()) {
      throw new InvalidPipelineException(
          "Only a pipeline with a name can be resumed. Give it one with named(..).");
    } else if (log.unfinished().isEmpty()) {
      throw new InvalidPipelineException(
          "There is nothing to resume: the last run of %s succeeded, or there was none."
              .formatted(name.get()));
    }
    return new Resumption(
        log, log.unfinished(), pipeline, new RunCommits(sessions.lakehouse(), commits));
  }

  private boolean isWork(int position) {
    return !isFinished(position) && !pipeline.steps().get(position).preparesSession();
  }

  private boolean isFinished(int position) {
    return done.get(position)
        && resumption.filter(resumed -> resumed.owesUpkeep(position)).isEmpty();
  }

  RunResult run() {
    List<Step> steps = pipeline.steps();
    progress.tell(listener -> listener.runStarted(steps.stream().map(Step::task).toList()));
    warnings.forEach(text -> progress.tell(listener -> listener.warning(Secrets.mask(text))));
    Map<Integer, ImmutableTaskResult> ended = new ConcurrentHashMap<>();
    new Scheduler(pipeline.graph(), steps.size(), options.parallelism())
        .run(
            position -> {
              ImmutableTaskResult result = announced(run(position));
              ended.put(position, result);
              return result.status() != Status.FAILED && result.status() != Status.NOTHING_TO_DO;
            });
    List<ImmutableTaskResult> results =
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
    RunResult result = unlessStopped(published(results));
    // Once it is stopped, how the run ends is for the other process to say.
    if (!stop.isReceived()) {
      recorder.finish(result, /* complete= */ postponed.isEmpty());
    }
    return result;
  }

  /** An undo may have taken back what the steps reported as done. */
  private RunResult unlessStopped(ImmutableRunResult result) {
    try {
      if (result.succeeded() && !result.tasks().isEmpty()) {
        Interrupts.runCleared(stop::check);
      }
    } catch (ConcurrentWriteException e) {
      return result.failedAtEnd(e);
    } catch (TealrunException e) {
      LoggerFactory.getLogger(PipelineRun.class)
          .warn("Cannot tell whether the run has been undone", e);
    }
    return result;
  }

  private ImmutableRunResult published(List<ImmutableTaskResult> results) {
    Draft draft = sessions.lakehouse().draft().orElse(null);
    if (draft == null) {
      return new ImmutableRunResult(
          recorder.runId(), List.copyOf(results), elapsed(), pipeline.plan());
    }
    ImmutableRunResult result =
        new Publication(draft, sessions, pipeline.steps())
            .end(recorder.runId(), results, this::elapsed, pipeline.plan());
    LoggingListener.logPublication(results, result);
    return result;
  }

  private ImmutableTaskResult run(int position) {
    Step step = pipeline.steps().get(position);
    Duration started = elapsed();
    try {
      return result(step, runIfNeeded(position, step), started, null);
    } catch (RuntimeException e) {
      TealrunException error = Failures.of(e);
      return result(step, Step.Ending.of(Status.FAILED), started, error);
    }
  }

  private Step.Ending runIfNeeded(int position, Step step) {
    if (step.preparesSession()) {
      return prepareSession(position, step);
    } else if (isFinished(position)) {
      deliverQuarantined(position, step);
      return Step.Ending.of(Status.SKIPPED, "it was done before the run was resumed");
    } else if (!selected.get(position)) {
      return Step.Ending.of(Status.SKIPPED, "it was not selected");
    }
    Fingerprint inputs = fingerprint(position, step);
    Optional<String> change = skipsUnchanged() ? inputs.change(step, commits) : Optional.empty();
    if (skipsUnchanged() && change.isEmpty()) {
      deliverQuarantined(position, step);
      recorder.skipped(position);
      return Step.Ending.of(Status.SKIPPED, UNCHANGED);
    }
    progress.tell(listener -> listener.taskStarted(step.task()));
    stop.checkIfLocal();
    recorder.beforeStep(position);
    StepSupervisor supervisor = supervisor(position, step, inputs);
    Step.Ending ending = running.run(step, supervisor::supervise);
    if (ending.status() != Status.NOTHING_TO_DO) {
      supervisor.recordEnd(ending);
    }
    return ending.noting(change).notingFiles(supervisor.reads());
  }

  private Fingerprint fingerprint(int position, Step step) {
    return Fingerprint.of(step, owners.get(position), pipeline.lineages().get(position), sessions);
  }

  private StepSupervisor supervisor(int position, Step step, Fingerprint inputs) {
    return new StepSupervisor(
        position,
        step,
        recorder,
        stop,
        sessions.lakehouse(),
        inputs,
        resumption,
        write -> guarded(write, inputs),
        refreshed,
        new OtherTasks(pipeline, position));
  }

  /**
   * A step that need not run may still have been stopped between its commit and its quarantine's.
   */
  private void deliverQuarantined(int position, Step step) {
    step.request()
        .filter(write -> write.checks().quarantine())
        .ifPresent(
            write -> {
              Author author =
                  supervisor(position, step, fingerprint(position, step)).supervise(write.author());
              new TableWriter(sessions).deliverQuarantined(write.from(author));
            });
  }

  private boolean skipsUnchanged() {
    return options.skipsUnchanged() && refreshed.isEmpty();
  }

  private WriteRequest guarded(WriteRequest write, Fingerprint inputs) {
    if (!skipsUnchanged()) {
      return write;
    }
    return write.skippedIf(
        target ->
            inputs.change(write, target, commits).isEmpty()
                ? Optional.of(UNCHANGED)
                : Optional.empty());
  }

  /** Such a step runs again when a run is resumed, and has to leave what it left the first time. */
  private Step.Ending prepareSession(int position, Step step) {
    progress.tell(listener -> listener.taskStarted(step.task()));
    var reads = new ReadSet(step.name());

    var pinning =
        new Author.Supervisor() {
          @Override
          public void beforeReading(Snapshots snapshots) {
            snapshots.pin(replay.versionsFor(position));
            snapshots.reportTo(reads);
          }
        };
    Step.Ending ending = running.run(step, author -> author.under(pinning));
    replay.checkPaths(position, reads);
    Optional<String> digest = log.isStored() ? replay.checkedDigest(position) : Optional.empty();
    // A resumed run would read these versions again.
    sessions.lakehouse().draft().ifPresent(draft -> draft.fixVersionsOf(reads));
    recorder.prepared(position, reads.directVersions(), digest);
    return ending.notingFiles(reads);
  }

  private ImmutableTaskResult announced(ImmutableTaskResult result) {
    progress.tell(listener -> listener.taskFinished(result));
    return result;
  }

  private ImmutableTaskResult result(
      Step step, Step.Ending ending, Duration started, @Nullable TealrunException error) {
    Step.Output output = ending.output().orElse(Step.Output.NONE);
    return new ImmutableTaskResult(
        step.name(),
        ending.status(),
        step.table().map(TableName::toString),
        output.version(),
        output.rows(),
        output.bytes(),
        output.changed(),
        output.columns(),
        started,
        ending.status() == Status.NOT_RUN ? Duration.ZERO : elapsed().minus(started),
        ending.reason().map(Secrets::mask),
        Optional.ofNullable(error).map(Secrets::mask));
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
