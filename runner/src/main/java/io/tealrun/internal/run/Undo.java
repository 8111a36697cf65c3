package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.QueryException;
import io.tealrun.RunSummary;
import io.tealrun.TealrunException;
import io.tealrun.UndoResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableUndoResult;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.TableMove;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes one run back, and records that as a run of its own. Repeating an undo that was cut short
 * goes on under the same id.
 */
final class Undo implements Author.Supervisor {
  private static final String TASK = "undo";

  private final Sessions sessions;
  private final RunLog log;
  private final LoggedRun target;
  private final RunSummary summary;
  private final Optional<LoggedRun> earlier;
  private final RunLog.RunKey key;

  Undo(Sessions sessions, String runId) {
    var history = new RunHistory(sessions.lakehouse());
    this.sessions = sessions;
    this.log = history.undos();
    this.target = history.find(runId);
    this.summary = history.summary(target);
    this.earlier = history.undoOf(target);
    this.key = earlier.map(undo -> undo.key).orElseGet(log::newRun);
  }

  UndoResult run(boolean dryRun) {
    List<UndoPlan.Action> actions = checkedPlan(dryRun);
    if (dryRun || (actions.isEmpty() && earlier.isEmpty())) {
      return new ImmutableUndoResult(summary, Optional.empty(), changesOf(actions));
    } else if (!target.mayBeGoing()) {
      return carryOut(actions);
    }
    // Until it has been stopped, the run may do more than was planned for.
    target.log.markStop(target.key);
    var afterStop = new Undo(sessions, target.id());
    return afterStop.carryOut(afterStop.checkedPlan(/* dryRun= */ false));
  }

  /** A run that was still going when it was undone may have made one more commit. */
  private List<UndoPlan.Action> checkedPlan(boolean dryRun) {
    boolean undone = summary.status() == RunSummary.Status.UNDONE;
    List<UndoPlan.Action> actions = undone && !target.mayBeGoing() ? List.of() : plan(dryRun);
    if (undone && actions.isEmpty()) {
      throw new TealrunException(
          "Cannot undo %s: it is undone already. To bring it back, undo %s. To go further back, give the id of an earlier run."
              .formatted(described(), key.id()));
    }
    return actions;
  }

  private static List<UndoResult.Change> changesOf(List<UndoPlan.Action> actions) {
    return actions.stream().map(UndoPlan.Action::change).toList();
  }

  private UndoResult carryOut(List<UndoPlan.Action> actions) {
    List<UndoResult.Change> changes = changesOf(actions);
    target.log.markReverting(target.key);
    log.append(key, List.of(planEvent(changes)));
    try {
      actions.forEach(action -> action.work().run());
      finish();
    } catch (TealrunException e) {
      throw e.withMessage(
          "The undo of %s stopped part-way. %s Repeat it to complete it, or take it back by undoing %s."
              .formatted(described(), e.getMessage(), key.id()),
          e);
    }
    return new ImmutableUndoResult(summary, Optional.of(key.id()), changes);
  }

  private List<UndoPlan.Action> plan(boolean dryRun) {
    Author author =
        Author.ofTask(TASK, Optional.empty())
            .noting(Map.of(Author.RUN, key.id(), CommitInfo.UNDOES, target.id()))
            .under(this);
    try {
      if (!dryRun && sessions.lakehouse().readOnly()) {
        throw new QueryException("The connection is read-only.");
      }
      return new UndoPlan(
              sessions, target, earlier.map(undo -> undo.moves).orElse(List.of()), author, dryRun)
          .actions();
    } catch (TealrunException e) {
      String reason = String.valueOf(e.getMessage()).replace(" Nothing was changed.", "");
      throw e.withMessage(
          "Cannot undo %s. %s Nothing was changed.".formatted(described(), reason), e);
    }
  }

  private ObjectNode planEvent(List<UndoResult.Change> changes) {
    ObjectNode plan =
        log.newPlan()
            .put("undoes", target.id())
            .put("origin", target.origin())
            .put("depth", target.depth() + 1);
    ArrayNode steps = plan.putArray("steps");
    changes.forEach(
        change ->
            steps.addObject().put("name", TASK).put("selected", true).put("table", change.table()));
    return plan;
  }

  @Override
  public void beforeMove(TableMove move, TableSnapshot table) {
    log.append(key, List.of(RunRecorder.movingEvent(move, table)));
  }

  private void finish() {
    try {
      log.appendSuccess(key, List.of());
    } catch (IOException e) {
      throw Failures.ofIo("Its end cannot be recorded: " + e + ".", e);
    }
  }

  private String described() {
    return "run " + target.id() + summary.pipeline().map(name -> " of " + name).orElse("");
  }
}
