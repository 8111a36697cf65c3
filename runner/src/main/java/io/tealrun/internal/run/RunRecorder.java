package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.StorageException;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.WriteRequest;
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
import org.slf4j.LoggerFactory;

/**
 * Writes one run's events to the {@link RunLog}. A commit is its own record, so a kill just after
 * one loses nothing. Other events are held back until a later step could depend on them. Threads
 * may share it.
 */
final class RunRecorder {
  static final String PREPARED = "prepared";
  static final String WRITING = "writing";
  static final String APPENDING = "appending";
  static final String DONE = "done";

  private final RunLog log;
  private final RunLog.RunKey run;
  private final List<ObjectNode> held = new ArrayList<>();
  private final Set<List<Object>> announced = new HashSet<>();
  private boolean resumptionNeedsHeld;

  /** Starts by recording the steps, and which of them are selected and done already. */
  RunRecorder(RunLog log, RunLog.RunKey run, List<Step> steps, BitSet selected, BitSet done) {
    this.log = log;
    this.run = run;
    ObjectNode plan = Json.object().put("event", "plan");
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
      if (done.get(position)) {
        entry.put("done", true);
      }
    }
    log.append(run, List.of(plan));
  }

  String runId() {
    return run.id();
  }

  /** To be called before a step does anything that lasts. */
  synchronized void beforeStep() {
    if (resumptionNeedsHeld) {
      flush();
    }
  }

  synchronized void prepared(int position, Map<String, Long> reads, Optional<String> values) {
    ObjectNode event = hold(PREPARED, position, reads);
    values.ifPresent(digest -> event.put("values", digest));
    resumptionNeedsHeld = true;
  }

  /** Says where to look for the commits of a step whose tables are not known beforehand. */
  synchronized void writing(int position, WriteRequest write) {
    String kind = QueryWrite.of(write).repeatsRows() ? APPENDING : WRITING;
    if (announced.add(List.of(kind, position, write.table()))) {
      hold(kind, position, Map.of()).put("table", write.table().toString());
      flush();
    }
  }

  synchronized void skipped(int position) {
    hold(DONE, position, Map.of());
    resumptionNeedsHeld = true;
  }

  synchronized void ran(int position, Map<String, Long> reads, OptionalLong committed) {
    ObjectNode event = hold(DONE, position, reads);
    if (committed.isPresent()) {
      long version = committed.getAsLong();
      event.put("versionBefore", version - 1).put("versionAfter", version);
    } else {
      flush();
    }
  }

  /** Never fails, because the run's own result is what its caller needs to hear. */
  synchronized void finish(boolean succeeded, boolean ranAllTasks) {
    try {
      if (succeeded) {
        log.appendSuccess(run, ranAllTasks, held);
      } else if (!held.isEmpty()) {
        flush();
      }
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

  private void flush() {
    log.append(run, held);
    held.clear();
    resumptionNeedsHeld = false;
  }
}
