package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A run as its events in the {@link RunLog} describe it. {@link RunRecorder} writes them.
 *
 * @param accountsUpTo the start of the last other run whose work its steps take into account
 * @param refreshes whether it is a full refresh
 */
record RecordedRun(
    RunLog.RunKey key, List<RecordedStep> steps, long accountsUpTo, boolean refreshes) {
  /** A {@link io.tealrun.internal.write.TableMove} that a step set out to make. */
  record RecordedMove(Optional<String> from, Optional<String> to, String id) {}

  /** What is known of one step. */
  static final class RecordedStep {
    String name = "";
    String definition = "";
    boolean selected;

    /** Its table, if that is known before it runs. Its commit is then what says that it is done. */
    Optional<String> table = Optional.empty();

    /** The tables that a Java task set out to write. */
    final Map<String, JavaWrite> written = new TreeMap<>();

    final List<RecordedMove> moves = new ArrayList<>();

    /** The objects that a Java task left on its connection, and which one that was. */
    final Set<String> defined = new TreeSet<>();

    String connection = "";

    boolean ended;
    boolean committed;
    boolean prepared;

    /**
     * Whether its work was upkeep that had to wait for the publication, and so may not have been
     * done.
     */
    boolean deferred;

    /** The versions that a step which prepares the session read, by table. */
    Map<String, Long> reads = Map.of();

    /** The digest of the values that such a step left, if they could differ another time. */
    Optional<String> values = Optional.empty();

    /** Whether a step that prepares the session is known to have left the same both times. */
    boolean leftTheSameAs(RecordedStep other) {
      return definition.equals(other.definition)
          && reads.equals(other.reads)
          && values.equals(other.values);
    }
  }

  static RecordedRun read(RunLog log, RunLog.RunKey key) {
    List<JsonNode> events = log.read(key);
    long accountsUpTo =
        events.stream().mapToLong(event -> event.path("accountsUpTo").asLong()).max().orElse(0);
    var run =
        new RecordedRun(
            key,
            new ArrayList<>(),
            accountsUpTo,
            events.stream().anyMatch(event -> event.has(RunRecorder.FULL_REFRESH)));
    for (JsonNode event : events) {
      if (event.has("steps")) {
        run.plan(event.get("steps"));
      } else if (event.path("step").asInt(Integer.MAX_VALUE) < run.steps.size()) {
        apply(event, run.steps.get(event.get("step").asInt()), log);
      }
    }
    return run;
  }

  /** Each resumption lists the steps again, as those that were not done may have been changed. */
  private void plan(JsonNode listed) {
    while (steps.size() < listed.size()) {
      steps.add(new RecordedStep());
    }
    steps.subList(listed.size(), steps.size()).clear();
    for (int position = 0; position < listed.size(); position++) {
      JsonNode entry = listed.get(position);
      RecordedStep step = steps.get(position);
      step.name = entry.path("name").asText();
      step.definition = entry.path("definition").asText();
      step.selected = entry.path("selected").asBoolean();
      step.table = Optional.ofNullable(entry.path("table").textValue());
      step.ended = entry.has("done");
      step.committed &= step.ended;
      if (!step.ended) {
        step.moves.clear();
      }
      // Format 1 has this list and no other event.
      entry
          .path("wrote")
          .forEach(table -> step.written.put(table.asText(), JavaWrite.REPEATS_ROWS));
    }
  }

  private static void apply(JsonNode event, RecordedStep step, RunLog log) {
    String kind = event.path("event").asText();
    switch (kind) {
      case RunRecorder.DONE -> {
        event.path("defined").forEach(name -> step.defined.add(name.asText()));
        step.connection = event.path("connection").asText();
        step.ended = true;
        step.deferred = event.has(RunRecorder.DEFERRED);
        step.committed = event.has("versionBefore");
      }
      case RunRecorder.MOVING ->
          step.moves.add(
              new RecordedMove(
                  Optional.ofNullable(event.path("from").textValue()),
                  Optional.ofNullable(event.path("to").textValue()),
                  event.path("id").asText()));
      case RunRecorder.PREPARED -> {
        step.prepared = true;
        step.reads = new HashMap<>();
        event
            .path("reads")
            .forEachEntry(
                (table, version) -> step.reads.put(log.absolute(table), version.asLong()));
        step.values = Optional.ofNullable(event.path("values").textValue());
      }
      default -> {
        for (JavaWrite effect : JavaWrite.values()) {
          if (effect.event.equals(kind)) {
            step.written.merge(event.path("table").asText(), effect, JavaWrite::worse);
          }
        }
      }
    }
  }
}
