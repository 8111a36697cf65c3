package io.tealrun.internal.run;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.InvalidPipelineException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.run.RecordedRun.RecordedStep;
import io.tealrun.internal.write.WriteRequest;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Works out how to continue a run so that its tables end as an unbroken run would have left them:
 * which steps are done, and what the steps that prepare the session have to see again. It refuses
 * where that cannot be had.
 */
final class Resumption {
  /** Tells this process's commits from those of another that resumes the same run. */
  private static final String ATTEMPT = "attempt";

  private final List<Step> steps;
  private final Lakehouse lakehouse;
  private final RecordedRun broken;
  private final RunCommits commits;
  private final String attempt = UUID.randomUUID().toString();
  private final BitSet done = new BitSet();

  /** What the steps that prepare the session saw, where a step that is done came after them. */
  private final Map<Integer, RecordedStep> prepared = new HashMap<>();

  /** The tables and versions of the commits that steps made before they failed. */
  private final Set<List<Object>> known = new HashSet<>();

  Resumption(RunLog log, String name, ResolvedPipeline pipeline, Lakehouse lakehouse) {
    List<RecordedRun> runs =
        log.unfinished().stream().map(key -> RecordedRun.read(log, key)).toList();
    if (runs.isEmpty()) {
      throw new InvalidPipelineException(
          "There is nothing to resume: the last run of %s succeeded, or there was none."
              .formatted(name));
    }
    this.steps = pipeline.steps();
    this.lakehouse = lakehouse;
    this.broken = runs.get(0);
    this.commits = new RunCommits(lakehouse, broken.key());
    adopt(broken, doneInBrokenRun());
    for (RecordedRun selection : runs.subList(1, runs.size())) {
      adopt(selection, doneSince(selection, new RunCommits(lakehouse, selection.key())));
    }
    prepared.forEach((position, step) -> checkReplayable(position, step, pipeline));
  }

  /** Without a record of what it read, a step would see the commits of those after it. */
  private void checkReplayable(int position, RecordedStep step, ResolvedPipeline pipeline) {
    if (steps.get(position).holder().isEmpty() || (step.prepared && isUnchanged(position, step))) {
      return;
    }
    for (int later = done.nextSetBit(position); later >= 0; later = done.nextSetBit(later + 1)) {
      for (TableName table : pipeline.lineages().get(position).reads()) {
        boolean written =
            steps.get(later).runsCode() || steps.get(later).table().equals(Optional.of(table));
        if (written && !step.reads.containsKey(lakehouse.table(table).location().url())) {
          throw refusal(
              "%s reads %s, and its version before task %s is not recorded"
                  .formatted(steps.get(position).name(), table, steps.get(later).name()));
        }
      }
    }
  }

  private BitSet doneInBrokenRun() {
    var found = new BitSet();
    // From the end, since a step can be run again only if none after it has been.
    for (int position = broken.steps().size() - 1; position >= 0; position--) {
      RecordedStep step = broken.steps().get(position);
      Optional<String> undone = undoneTable(position, step, commits);
      if (undone.isPresent() && !found.isEmpty()) {
        throw refusal(
            "%s no longer has the commit of task %s, and later tasks are done"
                .formatted(undone.get(), step.name));
      } else if (undone.isEmpty() && (step.ended || hasCommit(position, step))) {
        if (!isUnchanged(position, step)) {
          throw refusal("task " + step.name + " has changed or moved since it was done");
        }
        found.set(position);
      } else {
        checkRepeatable(position, step);
      }
    }
    return found;
  }

  private boolean hasCommit(int position, RecordedStep step) {
    return step.table.isPresent() && !commits.made(position, step.table.get()).isEmpty();
  }

  /** A table that has been restored to before the step's commit, or has lost its history. */
  private static Optional<String> undoneTable(int position, RecordedStep step, RunCommits commits) {
    for (String table : step.table.map(Set::of).orElse(step.written)) {
      List<CommitInfo> made = commits.made(position, table);
      if (made.isEmpty() && step.committed) {
        throw refusal(
            "the history of %s no longer shows the commit of task %s".formatted(table, step.name));
      } else if (!made.isEmpty() && !commits.isInEffect(made.get(0), table)) {
        return Optional.of(table);
      }
    }
    return Optional.empty();
  }

  private void checkRepeatable(int position, RecordedStep step) {
    for (String table : step.written) {
      for (CommitInfo commit : commits.inEffect(position, table)) {
        if (commit.isAppend() && step.appended.contains(table)) {
          throw new InvalidPipelineException(
              "Cannot resume: task %s committed and then stopped, so running it again could repeat rows. Give its writes a batchId, or select the tasks to run without resuming."
                  .formatted(step.name));
        }
        known.add(List.of(table, commit.version()));
      }
    }
  }

  /** The steps that a later run of a selection has done, exactly as they are now. */
  private BitSet doneSince(RecordedRun selection, RunCommits itsCommits) {
    var found = new BitSet();
    for (int position = 0; position < selection.steps().size(); position++) {
      RecordedStep step = selection.steps().get(position);
      if (step.ended
          && isUnchanged(position, step)
          && undoneTable(position, step, itsCommits).isEmpty()) {
        found.set(position);
      }
    }
    return found;
  }

  private void adopt(RecordedRun run, BitSet doneInIt) {
    done.or(doneInIt);
    for (int position = 0; position < doneInIt.length(); position++) {
      if (steps.get(position).preparesSession()) {
        prepared.putIfAbsent(position, run.steps().get(position));
      }
    }
  }

  private boolean isUnchanged(int position, RecordedStep step) {
    return position < steps.size() && step.definition.equals(steps.get(position).digest());
  }

  private static InvalidPipelineException refusal(String why) {
    return new InvalidPipelineException(
        "Cannot resume: " + why + ". Run the pipeline without resuming.");
  }

  RunLog.RunKey run() {
    return broken.key();
  }

  BitSet done() {
    return (BitSet) done.clone();
  }

  /** The broken run's selection, and the steps that have been added since. */
  BitSet selected() {
    var selected = new BitSet();
    for (int position = 0; position < steps.size(); position++) {
      selected.set(
          position, position >= broken.steps().size() || broken.steps().get(position).selected);
    }
    return selected;
  }

  /** The versions at which a step that prepares the session has to read tables. */
  Map<String, Long> versionsSeenBy(int position) {
    RecordedStep step = prepared.get(position);
    return step == null ? Map.of() : step.reads;
  }

  /** The digest of the values that such a step left the first time. */
  Optional<String> valuesLeftBy(int position) {
    return Optional.ofNullable(prepared.get(position)).flatMap(step -> step.values);
  }

  /** Makes a step's write fail if another process that resumes the run has got there first. */
  WriteRequest exclusive(int position, WriteRequest write) {
    Predicate<CommitInfo> rivals =
        commit ->
            commit.parameter(RunCommits.STEP).equals(Optional.of(String.valueOf(position)))
                && !commit.parameter(ATTEMPT).equals(Optional.of(attempt))
                && !known.contains(List.of(write.table().toString(), commit.version()));
    return write
        .from(write.author().noting(Map.of(ATTEMPT, attempt)))
        .skippedIf(
            snapshot -> {
              if (commits.among(History.inEffect(snapshot)).anyMatch(rivals)) {
                throw new ConcurrentWriteException(
                    "Another process is continuing this run, and has done %s. This one stops without writing."
                        .formatted(steps.get(position).name()));
              }
              return Optional.empty();
            });
  }
}
