package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A run as its events in the {@link RunLog} describe it. {@link RunRecorder} writes them. */
record RecordedRun(RunLog.RunKey key, List<RecordedStep> steps) {
  /** What is known of one step. */
  static final class RecordedStep {
    String name = "";
    String definition = "";
    boolean selected;

    /** Its table, if that is known before it runs. Its commit is then what says that it is done. */
    Optional<String> table = Optional.empty();

    /** The tables that a Java task set out to write. */
    final Set<String> written = new TreeSet<>();

    /** Those to which it set out to append without a batch id. */
    final Set<String> appended = new TreeSet<>();

    boolean ended;
    boolean committed;
    boolean prepared;

    /** The versions that a step which prepares the session read, by table. */
    Map<String, Long> reads = Map.of();

    /** The digest of the values that such a step left, if they could differ another time. */
    Optional<String> values = Optional.empty();
  }

  static RecordedRun read(RunLog log, RunLog.RunKey key) {
    var run = new RecordedRun(key, new ArrayList<>());
    for (JsonNode event : log.read(key)) {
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
      // Format 1 has this list and no other event.
      entry.path("wrote").forEach(table -> step.appended.add(table.asText()));
      step.written.addAll(step.appended);
    }
  }

  private static void apply(JsonNode event, RecordedStep step, RunLog log) {
    switch (event.path("event").asText()) {
      case RunRecorder.APPENDING -> {
        step.written.add(event.path("table").asText());
        step.appended.add(event.path("table").asText());
      }
      case RunRecorder.WRITING -> step.written.add(event.path("table").asText());
      case RunRecorder.DONE -> {
        step.ended = true;
        step.committed = event.has("versionBefore");
      }
      case RunRecorder.PREPARED -> {
        step.prepared = true;
        step.reads = new HashMap<>();
        event
            .path("reads")
            .forEachEntry(
                (table, version) -> step.reads.put(log.absolute(table), version.asLong()));
        step.values = Optional.ofNullable(event.path("values").textValue());
      }
      default -> {}
    }
  }
}
