package io.tealrun.internal.run;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.InvalidPipelineException;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.run.RecordedRun.RecordedStep;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.UpkeepStatement;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.WriteRequest;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Works out which steps of a broken run are done, so that running the others leaves the tables as
 * an unbroken run would have. It refuses where that cannot be had.
 */
final class Resumption {
  /** Tells this process's commits from those of another that resumes the same run. */
  private static final String ATTEMPT = "attempt";

  private final ResolvedPipeline pipeline;
  private final List<Step> steps;
  private final RecordedRun broken;
  private final RunCommits commits;
  private final String attempt = UUID.randomUUID().toString();
  private final BitSet done = new BitSet();
  private final Map<Integer, RecordedStep> earlier = new TreeMap<>();

  /** {@code runs} are the broken run, and the selections that have been run since. */
  Resumption(RunLog log, List<RunLog.RunKey> runs, ResolvedPipeline pipeline, RunCommits commits) {
    this.pipeline = pipeline;
    this.steps = pipeline.steps();
    this.commits = commits;
    this.broken = RecordedRun.read(log, runs.get(0));
    adopt(broken);
    for (RunLog.RunKey selection : runs.subList(1, runs.size())) {
      if (selection.started() > broken.accountsUpTo()) {
        adopt(RecordedRun.read(log, selection));
      }
    }
  }

  private void adopt(RecordedRun run) {
    BitSet found = doneIn(run);
    found.andNot(done);
    dropOutOfOrder(found, usersOfOtherValues(run), run.equals(broken));
    done.or(found);
    int reach = run.equals(broken) ? reachOfBrokenRun() : found.length();
    for (int position = 0; position < reach; position++) {
      if (found.get(position) || steps.get(position).preparesSession()) {
        earlier.putIfAbsent(position, run.steps().get(position));
      }
    }
  }

  /** The position after the last step that may have committed, though it went on to fail. */
  private int reachOfBrokenRun() {
    int end = Math.min(steps.size(), broken.steps().size());
    int next = done.length();
    while (next < end
        && (steps.get(next).preparesSession() || !broken.steps().get(next).selected)) {
      next++;
    }
    return next < end && !broken.steps().get(next).written.isEmpty() ? next : done.length();
  }

  /**
   * A selection prepares its session from the tables as they are by then, later tasks' commits
   * included. These steps used such values in place of those that the resumed run will have.
   */
  private BitSet usersOfOtherValues(RecordedRun run) {
    var found = new BitSet();
    if (!earlier.isEmpty()) {
      var users = new SessionUsers(steps);
      earlier.forEach(
          (position, first) -> {
            Step step = steps.get(position);
            if (step.preparesSession()
                && position < run.steps().size()
                && !first.leftTheSameAs(run.steps().get(position))) {
              found.or(users.after(position, step.defines().orElse("")));
            }
          });
    }
    return found;
  }

  private BitSet doneIn(RecordedRun run) {
    String id = run.key().id();
    if (!run.equals(broken) && run.steps().stream().anyMatch(step -> !step.moves.isEmpty())) {
      throw refusal("a run of some of its tasks has dropped or renamed a table since");
    }
    RunMoves moves = commits.moves(run);
    var found = new BitSet();
    // From the end, since a step can be run again only if none after it has been.
    for (int position = run.steps().size() - 1; position >= 0; position--) {
      RecordedStep step = run.steps().get(position);
      checkNotErased(run, position, step);
      Optional<String> undone = undoneTable(id, position, step, moves);
      boolean committed =
          step.moves.isEmpty() ? hasCommit(id, position, step, moves) : moves.madeBy(position);
      if (undone.isPresent() && !found.isEmpty()) {
        throw refusal(
            "%s no longer has the commit of task %s, and later tasks are done"
                .formatted(undone.get(), step.name));
      } else if (undone.isPresent() || !(step.ended || committed)) {
        checkRepeatable(id, position, step);
      } else if (position < steps.size() && standsFor(steps.get(position), step)) {
        found.set(position);
      } else if (run.equals(broken)) {
        throw refusal("task " + step.name + " has changed or moved since it was done");
      }
    }
    return found;
  }

  /** Upkeep that is still to be done may have been mended. */
  private static boolean standsFor(Step step, RecordedStep recorded) {
    return recorded.definition.equals(step.digest())
        || (recorded.deferred && recorded.name.equals(step.name()) && isUpkeep(step));
  }

  private static boolean isUpkeep(Step step) {
    return Set.of("vacuum", "optimize", "refresh").contains(step.kind())
        || step.statements().stream()
            .anyMatch(
                statement ->
                    statement.parsed() instanceof ParsedStatement.Upkeep upkeep
                        && UpkeepStatement.of(upkeep) instanceof UpkeepStatement.Vacuum);
  }

  /** Only its commit would show that a step which has not been recorded as ended is done. */
  private void checkNotErased(RecordedRun run, int position, RecordedStep step) {
    for (String table : step.table.map(Set::of).orElse(step.written.keySet())) {
      if (!step.ended
          && commits.made(run.key().id(), position, table).isEmpty()
          && commits.erasedSince(run.key(), table)) {
        throw refusal(
            "the history of %s has been erased, so it is not known whether task %s is done"
                .formatted(table, step.name));
      }
    }
  }

  private boolean hasCommit(String run, int position, RecordedStep step, RunMoves moves) {
    return step.table
        .flatMap(table -> moves.nameNow(table, position))
        .filter(table -> !commits.made(run, position, table).isEmpty())
        .isPresent();
  }

  /** A table that has been restored to before the step's last commit to it. */
  private Optional<String> undoneTable(
      String run, int position, RecordedStep step, RunMoves moves) {
    List<String> tables =
        step.table.map(Set::of).orElse(step.written.keySet()).stream()
            .flatMap(table -> moves.nameNow(table, position).stream())
            .toList();
    for (String table : tables) {
      List<CommitInfo> made = commits.made(run, position, table);
      if (made.isEmpty() && step.committed) {
        throw refusal(
            "the history of %s no longer shows the commit of task %s".formatted(table, step.name));
      } else if (!made.isEmpty() && !commits.isInEffect(made.get(0), table)) {
        return Optional.of(table);
      }
    }
    return Optional.empty();
  }

  private void checkRepeatable(String run, int position, RecordedStep step) {
    step.written.forEach(
        (table, effect) -> {
          if (effect != JavaWrite.REPEATABLE
              && commits.made(run, position, table).stream()
                  .filter(commit -> !QuarantineOutbox.isDelivery(commit))
                  .anyMatch(commit -> commits.isInEffect(commit, table))) {
            throw new InvalidPipelineException(
                effect == JavaWrite.REPEATS_ROWS
                    ? "Cannot resume: task %s committed and then stopped, so running it again could repeat rows. Give its writes a batchId, or select the tasks to run without resuming."
                        .formatted(step.name)
                    : "Cannot resume: task %s read %s, changed it and then stopped, so running it again would read other rows. Restore the table, or select the tasks to run without resuming."
                        .formatted(step.name, table));
          }
        });
  }

  /** A selection may have run a step before one that it has to wait for, or on other values. */
  private void dropOutOfOrder(BitSet found, BitSet onOtherValues, boolean inBrokenRun) {
    BitSet selected = selected();
    var behind = new BitSet();
    for (int position = 0; position < found.length(); position++) {
      boolean waits = pipeline.graph().after(position).stream().anyMatch(behind::get);
      if ((waits || onOtherValues.get(position)) && found.get(position)) {
        if (inBrokenRun || !canRunAgain(position, behind)) {
          String fault =
              waits
                  ? "before one that it has to wait for"
                  : "with other values in its variables or temporary tables than the run had";
          throw refusal("task %s has been run %s".formatted(steps.get(position).name(), fault));
        }
        found.clear(position);
      }
      boolean pending =
          selected.get(position)
              && !done.get(position)
              && !found.get(position)
              && !steps.get(position).preparesSession();
      behind.set(position, waits || pending);
    }
  }

  /** Whether running it early has changed nothing that it, or the steps still before it, read. */
  private boolean canRunAgain(int position, BitSet behind) {
    Optional<WriteRequest> write = steps.get(position).request();
    if (write.isEmpty()) {
      return !steps.get(position).runsCode() && steps.get(position).table().isEmpty();
    }
    return QueryWrite.of(write.get()).replacesTable()
        && IntStream.rangeClosed(0, position)
            .filter(step -> step == position || behind.get(step) || isUnpinned(step))
            .noneMatch(
                reader ->
                    steps.get(reader).runsCode()
                        || pipeline.lineages().get(reader).reads().contains(write.get().table()));
  }

  /** Whether a step will prepare the session from the latest versions of what it reads. */
  private boolean isUnpinned(int position) {
    return steps.get(position).preparesSession() && !earlier.containsKey(position);
  }

  static InvalidPipelineException refusal(String why) {
    return new InvalidPipelineException(
        "Cannot resume: " + why + ". Run the pipeline without resuming.");
  }

  RunLog.RunKey run() {
    return broken.key();
  }

  BitSet done() {
    return (BitSet) done.clone();
  }

  /**
   * Whether a done step has to run again, because its upkeep was left until after the publication.
   */
  boolean owesUpkeep(int position) {
    return done.get(position)
        && Optional.ofNullable(earlier.get(position)).filter(step -> step.deferred).isPresent();
  }

  /** Whether the remaining steps refresh in full, as they do if the broken run did. */
  boolean refreshes(boolean asked) {
    if (asked && !broken.refreshes()) {
      checkNoTableHalfDone();
    }
    return asked || broken.refreshes();
  }

  /** Tasks that follow sources into one table have to be refreshed together. */
  private void checkNoTableHalfDone() {
    Set<TableName> written = new HashSet<>();
    done.stream()
        .forEach(
            position ->
                steps.get(position).request().ifPresent(write -> written.add(write.table())));
    BitSet remaining = selected();
    remaining.andNot(done);
    for (Step step : remaining.stream().mapToObj(steps::get).toList()) {
      if (step.request().filter(write -> written.contains(write.table())).isPresent()) {
        throw refusal(
            "a full refresh of task %s could replace the rows that a done task has given its table"
                .formatted(step.name()));
      }
    }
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

  /** What is recorded of the done steps, and of those that prepared the session for them. */
  Map<Integer, RecordedStep> earlierSteps() {
    return earlier;
  }

  /** What this process's commits say of themselves, for {@link #checkExclusive}. */
  Map<String, String> notes() {
    return Map.of(ATTEMPT, attempt);
  }

  String attempt() {
    return attempt;
  }

  /** Empty for a commit of the process that began the run. */
  static Optional<String> attemptOf(CommitInfo commit) {
    return commit.parameter(ATTEMPT);
  }

  /** Fails if the table that a step is about to move is one that a later step has put there. */
  void checkNotOvertaken(int position, TableSnapshot snapshot) {
    if (commits.madeAfter(run().id(), position, snapshot)) {
      throw overtaken(position);
    }
  }

  private ConcurrentWriteException overtaken(int position) {
    return new ConcurrentWriteException(
        "Another process is continuing this run, and has done %s. This one stops without writing."
            .formatted(steps.get(position).name()));
  }

  /** Fails if a version shows that another process that resumes the run has got to a step first. */
  void checkExclusive(int position, TableName table, TableSnapshot snapshot) {
    if (commits
        .madeSince(run().id(), position, table.toString(), snapshot)
        .anyMatch(commit -> !attemptOf(commit).equals(Optional.of(attempt)))) {
      throw overtaken(position);
    }
  }
}
