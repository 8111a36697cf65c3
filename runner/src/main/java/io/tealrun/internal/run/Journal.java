package io.tealrun.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.InvalidPipelineException;
import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.Origin;
import io.tealrun.internal.write.WriteRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * What a resumed run needs and the tables cannot say: that a run began and has not succeeded, and
 * which of its steps ended without a commit. It is a file in the lakehouse until the run succeeds.
 * Commits are read from the tables, so a kill just after one loses nothing. Threads may share it.
 */
final class Journal {
  private static final String RUN = "runId";
  private static final String STEP = "step";

  /** Far more than any two machines' clocks differ by. */
  private static final Duration CLOCK_SLACK = Duration.ofHours(1);

  private final Optional<Location> folder;
  private final ObjectNode state;

  private Journal(Optional<Location> folder, ObjectNode state) {
    this.folder = folder;
    this.state = state;
  }

  /** Nothing is stored for a pipeline without a name. */
  static Journal start(
      Lakehouse lakehouse, Optional<String> pipeline, List<Step> steps, BitSet selected) {
    ObjectNode state =
        Json.object()
            .put(RUN, UUID.randomUUID().toString())
            .put("started", System.currentTimeMillis());
    ArrayNode entries = state.putArray("steps");
    for (Step step : steps) {
      boolean isSelected = selected.get(entries.size());
      describe(entries.addObject(), step).put("selected", isSelected);
    }
    var journal = new Journal(pipeline.flatMap(name -> folder(lakehouse, name)), state);
    journal.save();
    return journal;
  }

  static Journal resume(
      Lakehouse lakehouse, Optional<String> pipeline, List<Step> steps, BitSet selected) {
    String name =
        pipeline.orElseThrow(
            () ->
                new InvalidPipelineException(
                    "Only a pipeline with a name can be resumed. Give it one with named(..)."));
    Optional<Location> folder = folder(lakehouse, name);
    var earlier =
        new Journal(
            folder,
            folder
                .flatMap(Journal::newest)
                .orElseThrow(
                    () ->
                        new InvalidPipelineException(
                            "There is nothing to resume: the last run of "
                                + name
                                + " succeeded, or there was none.")));
    earlier.readCommits(lakehouse);
    ArrayNode entries = earlier.state.withArrayProperty("steps");
    // Only what has not run yet may have been changed.
    for (int position = 0; position < Math.max(entries.size(), steps.size()); position++) {
      JsonNode entry = entries.path(position);
      boolean same =
          position < steps.size()
              && entry.path("definition").asText().equals(digest(steps.get(position)));
      if (entry.has("done") && !same) {
        throw new InvalidPipelineException(
            "Cannot resume: task "
                + entry.path("name").asText()
                + " has changed or moved since it was done. Run the pipeline without resuming.");
      } else if (position < steps.size() && !entry.has("done")) {
        ObjectNode current =
            position < entries.size()
                ? (ObjectNode) entry
                : entries.addObject().put("selected", true);
        describe(current, steps.get(position))
            .put("selected", current.path("selected").asBoolean() && selected.get(position));
      }
    }
    earlier.save();
    return earlier;
  }

  private static ObjectNode describe(ObjectNode entry, Step step) {
    step.table().ifPresent(table -> entry.put("table", table.toString()));
    return entry.put("name", step.name()).put("definition", digest(step));
  }

  private static String digest(Step step) {
    return Digest.of(step.name() + "\n" + step.definition());
  }

  private void readCommits(Lakehouse lakehouse) {
    Map<String, Set<String>> committedSteps = new HashMap<>();
    JsonNode entries = state.path("steps");
    for (int position = 0; position < entries.size(); position++) {
      var entry = (ObjectNode) entries.get(position);
      String step = String.valueOf(position);
      Predicate<JsonNode> committed =
          table ->
              committedSteps
                  .computeIfAbsent(table.asText(), name -> stepsThatCommitted(lakehouse, name))
                  .contains(step);
      if (entry.has("table") && committed.test(entry.get("table"))) {
        entry.put("done", true);
      } else if (!entry.has("done") && entry.path("wrote").valueStream().anyMatch(committed)) {
        throw new InvalidPipelineException(
            "Cannot resume: task "
                + entry.path("name").asText()
                + " committed and then stopped, so running it again could repeat rows. Give its writes a batchId, or select the tasks to run without resuming.");
      }
    }
  }

  private Set<String> stepsThatCommitted(Lakehouse lakehouse, String table) {
    long since = state.path("started").asLong() - CLOCK_SLACK.toMillis();
    return lakehouse
        .table(TableName.parse(table, lakehouse.schema()))
        .latest()
        .map(History::notesNewestFirst)
        .orElseGet(Stream::empty)
        .takeWhile(notes -> notes.timestamp().orElse(since) >= since)
        .map(History.Notes::parameters)
        .filter(notes -> runId().equals(notes.get(RUN)))
        .map(notes -> notes.getOrDefault(STEP, ""))
        .collect(toSet());
  }

  synchronized String runId() {
    return state.path(RUN).asText();
  }

  synchronized boolean isDone(int position) {
    return entry(position).has("done");
  }

  synchronized boolean isSelected(int position) {
    return entry(position).path("selected").asBoolean();
  }

  /** Marks the commits of a step as this run's. */
  Origin track(int position, Origin origin) {
    return origin
        .noting(Map.of(RUN, runId(), STEP, String.valueOf(position)))
        .announcingTo(write -> noteWrite(position, write));
  }

  /**
   * Only a Java task's tables are not known beforehand, and only a plain append does harm twice.
   */
  private synchronized void noteWrite(int position, WriteRequest write) {
    ObjectNode entry = entry(position);
    String table = write.table().toString();
    if (!entry.has("table")
        && write.options().mode() == Mode.APPEND
        && write.batch().isEmpty()
        && entry.path("wrote").valueStream().map(JsonNode::asText).noneMatch(table::equals)) {
      entry.withArrayProperty("wrote").add(table);
      save();
    }
  }

  synchronized void markDone(int position) {
    entry(position).put("done", true);
    save();
  }

  /** Forgets this run, and the unfinished ones before it. */
  synchronized void finish() {
    try {
      for (Location.Entry run :
          folder.isPresent() ? folder.get().list() : List.<Location.Entry>of()) {
        if (isJournal(run) && run.location().name().compareTo(fileName()) <= 0) {
          run.location().delete();
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Journal.class)
          .warn("The run succeeded, but its journal cannot be deleted", e);
    }
  }

  private ObjectNode entry(int position) {
    return (ObjectNode) state.path("steps").get(position);
  }

  private String fileName() {
    return String.format(Locale.ROOT, "%015d-%s.json", state.path("started").asLong(), runId());
  }

  private static boolean isJournal(Location.Entry entry) {
    return entry.location().name().endsWith(".json");
  }

  private void save() {
    folder
        .map(found -> found.resolve(fileName()))
        .ifPresent(
            file -> {
              try {
                file.replace(out -> out.write(Json.print(state).getBytes(UTF_8)));
              } catch (IOException e) {
                throw new TealrunException(
                    "Cannot record the run in " + file.url() + ": " + e.getMessage(), e);
              }
            });
  }

  private static Optional<Location> folder(Lakehouse lakehouse, String pipeline) {
    return lakehouse
        .ownFolder()
        .map(
            own ->
                own.resolve(
                    "runs/"
                        + Digest.of(lakehouse.schema().toLowerCase(Locale.ROOT) + "/" + pipeline)));
  }

  private static Optional<ObjectNode> newest(Location folder) {
    try {
      Optional<Location.Entry> last =
          folder.list().stream().filter(Journal::isJournal).reduce((older, newer) -> newer);
      return last.isEmpty()
          ? Optional.empty()
          : Optional.of(
              (ObjectNode) Json.parse(new String(last.get().location().readAllBytes(), UTF_8)));
    } catch (IOException | UncheckedIOException e) {
      throw new TealrunException(
          "Cannot read the last run from " + folder.url() + ": " + e.getMessage(), e);
    }
  }
}
