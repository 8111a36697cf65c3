package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.RunResult;
import io.tealrun.StorageException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.TableMove;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Writes one run's events to the {@link RunLog}. A commit is its own record, so a kill just after
 * one loses nothing. Other events are held back until a later step could depend on them. In a run
 * that publishes at its end, each event takes its turn among the commits. Threads may share it.
 */
final class RunRecorder {
  static final String PREPARED = "prepared";

  static final String DONE = "done";
  static final String MOVING = "moving";
  static final String FAILED = "failed";
  static final String DEFERRED = "deferred";
  static final String FULL_REFRESH = "fullRefresh";

  private final RunLog log;
  private final RunLog.RunKey run;
  private final List<ObjectNode> held = new ArrayList<>();
  private final String connection;
  private final Optional<Draft> draft;
  private final Set<ObjectNode> announced = new HashSet<>();

  private boolean resumptionNeedsHeld;

  /** {@code connection} identifies the one that runs the steps. */
  RunRecorder(RunLog log, RunLog.RunKey run, String connection, Optional<Draft> draft) {
    this.draft = draft;
    this.log = log;
    this.run = run;
    this.connection = connection;
  }

  /**
   * Records the steps, and which of them are selected and done already.
   *
   * @param newSelection whether this starts a run of only some of them
   */
  void start(
      List<Step> steps, BitSet selected, BitSet done, boolean newSelection, boolean refreshes) {
    ObjectNode plan = log.newPlan();
    if (refreshes) {
      plan.put(FULL_REFRESH, true);
    }
    ArrayNode entries = plan.putArray("steps");
    for (Step step : steps) {
      int position = entries.size();
      ObjectNode entry =
          entries
              .addObject()
              .put("name", step.name())
              .put("definition", step.digest())
              .put("selected", selected.get(position));
      step.table().ifPresent(table -> entry.put("table", table.toString()));
      if (step.changesView()) {
        entry.put("view", true);
      }
      if (done.get(position)) {
        entry.put("done", true);
      }
    }
    if (!log.isStored()) {
      log.startUnnamed(
          run, plan, steps.stream().anyMatch(step -> step.runsCode() || step.table().isPresent()));
    } else if (newSelection) {
      log.startSelection(run, List.of(plan));
    } else {
      log.append(run, List.of(plan));
    }
  }

  String runId() {
    return run.id();
  }

  /** To be called before a step does anything that lasts. */
  void beforeStep(int position) {
    inTurn(
        position,
        () -> {
          if (resumptionNeedsHeld) {
            flushForResumption();
          }
        });
  }

  void prepared(int position, Map<String, Long> reads, Optional<String> values) {
    inTurn(
        position,
        () -> {
          ObjectNode event = hold(PREPARED, position, reads);
          values.ifPresent(digest -> event.put("values", digest));
          resumptionNeedsHeld = true;
        });
  }

  /** Says where to look for the commits of a step whose tables are not known beforehand. */
  void writing(int position, TableName table, JavaWrite effect) {
    announce(effect.event, position, table);
  }

  /** Says where else an undo has to look: at a step's second table, or a Java task's view. */
  void alsoWriting(int position, TableName table) {
    announce("also", position, table);
  }

  private void announce(String kind, int position, TableName table) {
    ObjectNode event =
        Json.object().put("event", kind).put("step", position).put("table", table.toString());
    inTurn(
        position,
        () -> {
          if (announced.add(event)) {
            held.add(event);
            flush();
          }
        });
  }

  /** Announces a move, with all earlier events, since the commits behind those may go with it. */
  synchronized void moving(int position, TableMove move, TableSnapshot table) {
    held.add(movingEvent(move, table).put("step", position));
    flush();
  }

  static ObjectNode movingEvent(TableMove move, TableSnapshot table) {
    ObjectNode event =
        Json.object().put("event", MOVING).put("id", move.id()).put("version", table.version());
    move.from()
        .ifPresent(
            name ->
                event.put("from", name.toString()).put("folder", table.table().location().name()));
    move.to().ifPresent(name -> event.put("to", name.toString()));
    return event;
  }

  void skipped(int position) {
    inTurn(
        position,
        () -> {
          hold(DONE, position, Map.of());
          resumptionNeedsHeld = true;
        });
  }

  /**
   * @param committed is asked once the step's commit, if it has one, is published
   * @param deferred whether its work is upkeep that follows the publication
   */
  void ran(
      int position,
      Map<String, Long> reads,
      Supplier<OptionalLong> committed,
      Set<String> defined,
      boolean deferred) {
    inTurn(
        position,
        () -> {
          ObjectNode event = hold(DONE, position, reads);
          if (deferred) {
            event.put(DEFERRED, true);
          }
          if (!defined.isEmpty()) {
            new TreeSet<>(defined)
                .forEach(event.put("connection", connection).putArray("defined")::add);
          }
          committed
              .get()
              .ifPresentOrElse(
                  version -> event.put("versionBefore", version - 1).put("versionAfter", version),
                  this::flushForResumption);
        });
  }

  private void inTurn(int position, Runnable recording) {
    draft.ifPresentOrElse(
        unpublished -> unpublished.stage(position, () -> record(recording)),
        () -> record(recording));
  }

  private synchronized void record(Runnable recording) {
    recording.run();
  }

  /**
   * Never fails, because the run's own result is what its caller needs to hear.
   *
   * @param complete whether the run has left no step for a later resumption
   */
  synchronized void finish(RunResult result, boolean complete) {
    result
        .failure()
        .ifPresent(task -> held.add(Json.object().put("event", FAILED).put("task", task.name())));
    try {
      Interrupts.runCleared(
          () -> {
            if (result.succeeded() && complete) {
              log.appendSuccess(run, held);
            } else if (!held.isEmpty()) {
              flush();
            }
          });
    } catch (IOException | StorageException e) {
      LoggerFactory.getLogger(RunRecorder.class).warn("The end of the run cannot be recorded", e);
    }
  }

  private ObjectNode hold(String kind, int position, Map<String, Long> reads) {
    ObjectNode event = Json.object().put("event", kind).put("step", position);
    ObjectNode versions = event.putObject("reads");
    new TreeMap<>(reads).forEach((url, version) -> versions.put(log.relative(url), version));
    held.add(event);
    return event;
  }

  private void flushForResumption() {
    if (log.isStored()) {
      flush();
    }
  }

  private void flush() {
    log.append(run, held);
    held.clear();
    resumptionNeedsHeld = false;
  }
}
