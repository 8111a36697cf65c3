package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.RunSummary;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the run log says of a run as a whole, over all its resumptions: how it ended, and where it
 * may have written. {@link RecordedRun} tells of single steps.
 */
final class LoggedRun {
  /**
   * A move that the run set out to make.
   *
   * @param folder how the table's folder was spelled
   * @param version the table's version just before
   */
  record Move(
      String id,
      Optional<String> from,
      Optional<String> to,
      Optional<String> folder,
      long version) {}

  /**
   * What an undo takes back.
   *
   * @param origin the run of a pipeline to which a chain of undos leads
   * @param depth its place in that chain, which is odd if it takes that run back
   */
  record Undoing(String run, String origin, int depth) {}

  final RunLog log;
  final RunLog.RunKey key;
  final List<Move> moves = new ArrayList<>();

  /** Every table and view that it may have changed. */
  final Set<String> candidates = new LinkedHashSet<>();

  /** The tables that are known to have a commit of it. */
  final Set<String> committed = new LinkedHashSet<>();

  Optional<String> pipeline = Optional.empty();
  Optional<String> failedTask = Optional.empty();
  Optional<Undoing> undoing = Optional.empty();

  /** When it was started, or last resumed. */
  long begun;

  /** Format 1 names only some of the tables that Java tasks write. */
  boolean namesAllTables = true;

  private final Set<String> changed = new LinkedHashSet<>();
  private final Set<Integer> ended = new HashSet<>();
  private JsonNode steps = Json.object();

  LoggedRun(RunLog log, RunLog.RunKey key) {
    this.log = log;
    this.key = key;
    this.begun = key.started();
    log.read(key).forEach(this::apply);
  }

  private void apply(JsonNode event) {
    if (event.has("steps")) {
      plan(event);
      return;
    }
    switch (event.path("event").asText()) {
      case RunRecorder.FAILED -> failedTask = text(event, "task");
      case RunRecorder.DONE -> done(event);
      case RunRecorder.MOVING -> {
        var move =
            new Move(
                event.path("id").asText(),
                text(event, "from"),
                text(event, "to"),
                text(event, "folder"),
                event.path("version").asLong(Long.MAX_VALUE));
        moves.add(move);
        move.from.ifPresent(this::announced);
        move.to.ifPresent(this::announced);
      }
      default -> text(event, "table").ifPresent(this::announced);
    }
  }

  private void plan(JsonNode event) {
    steps = event.path("steps");
    failedTask = Optional.empty();
    pipeline = text(event, "pipeline");
    begun = Math.max(begun, event.path("time").asLong());
    namesAllTables &= event.has("event");
    undoing =
        text(event, "undoes")
            .map(
                run ->
                    new Undoing(run, event.path("origin").asText(), event.path("depth").asInt()));
    for (int position = 0; position < steps.size(); position++) {
      JsonNode step = steps.get(position);
      step.path("wrote").forEach(table -> announced(table.asText()));
      if (step.path("selected").asBoolean()) {
        text(step, "table").ifPresent(candidates::add);
        if (undoing.isPresent() || (step.has("done") && ended.add(position))) {
          text(step, "table").ifPresent(changed::add);
        }
      }
    }
  }

  private void done(JsonNode event) {
    int position = event.path("step").asInt();
    ended.add(position);
    JsonNode step = steps.path(position);
    if (event.has("versionBefore")) {
      text(step, "table").ifPresent(committed::add);
    }
    if (event.has("versionBefore") || step.has("view")) {
      text(step, "table").ifPresent(changed::add);
    }
  }

  private void announced(String table) {
    candidates.add(table);
    changed.add(table);
  }

  private static Optional<String> text(JsonNode json, String field) {
    return Optional.ofNullable(json.path(field).textValue());
  }

  String id() {
    return key.id();
  }

  String origin() {
    return undoing.map(Undoing::origin).orElse(id());
  }

  int depth() {
    return undoing.map(Undoing::depth).orElse(0);
  }

  /** How it ended, whatever has been undone since. */
  RunSummary.Status ending() {
    if (failedTask.isPresent()) {
      return RunSummary.Status.FAILED;
    }
    return log.hasSucceeded(key) ? RunSummary.Status.SUCCEEDED : RunSummary.Status.UNFINISHED;
  }

  /** Whether a process may still be running its tasks. */
  boolean mayBeGoing() {
    return undoing.isEmpty() && ending() == RunSummary.Status.UNFINISHED;
  }

  List<String> tables() {
    Set<String> tables = new TreeSet<>(changed);
    if (ending() == RunSummary.Status.UNFINISHED) {
      for (int position = 0; position < steps.size(); position++) {
        if (!ended.contains(position) && steps.get(position).path("selected").asBoolean()) {
          text(steps.get(position), "table").ifPresent(tables::add);
        }
      }
    }
    return List.copyOf(tables);
  }
}
