package io.tealrun.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.StorageException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.util.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * The files in a lakehouse that record one pipeline's runs. A run is a series of files of events,
 * one JSON object a line, named {@code <start>-<run id>.<part>.jsonl}. None is ever changed, so
 * processes do not overwrite each other, and the names alone tell which runs succeeded.
 */
final class RunLog {
  private static final int FORMAT = 2;
  private static final int RUNS_KEPT = 100;

  /** So that only one run in this many has old ones to delete. */
  private static final int PRUNE_INTERVAL = 50;

  /** Format 1 had one {@code .json} file for each run that had not succeeded. */
  private static final Pattern FILE =
      Pattern.compile("(\\d{15})-([-0-9a-f]{36})\\.(?:json|([^.]+)\\.jsonl)");

  private static final String SUCCEEDED = "succeeded";

  /** The part that an undo adds before it changes anything. */
  private static final String REVERTING = "reverting";

  /** What the parts of each {@link StopSignal} start with. They are numbered from 1. */
  private static final String STOP = "stop-";

  static final String RUNS = "runs";

  /** The folder of the runs of all pipelines that have no name. */
  private static final String UNNAMED = "unnamed";

  /** The folder of undos, which are never deleted, since they tell which runs stand. */
  static final String UNDOS = "undo";

  /** The first part of a run of only some tasks. */
  private static final String SELECTION = "0000000-selection";

  /** Identifies a run, and orders it among the others. */
  record RunKey(long started, String id) {}

  private Optional<Location> folder;
  private final Optional<String> pipeline;
  private final Map<RunKey, Instant> modified = new HashMap<>();
  private final String root;

  /** Each run's files by their part, oldest run first. */
  private final Map<RunKey, SortedMap<String, Location>> runs = new LinkedHashMap<>();

  /** The runs of pipelines without a name share a folder, and cannot be resumed. */
  RunLog(Lakehouse lakehouse, Optional<String> pipeline) {
    String schema = lakehouse.schema().toLowerCase(Locale.ROOT);
    String name = pipeline.map(named -> Digest.of(schema + "/" + named)).orElse(UNNAMED);
    this.pipeline = pipeline;
    this.folder = lakehouse.ownFolder().map(own -> own.resolve(RUNS + "/" + name));
    this.root =
        lakehouse.ownFolder().map(own -> own.url().replaceFirst("Files/[^/]+/?$", "")).orElse("");
    if (pipeline.isPresent()) {
      folder.ifPresent(this::list);
    }
  }

  /** The runs in a folder, whichever pipeline's they are. */
  RunLog(Location folder) {
    this.pipeline = Optional.empty();
    this.folder = Optional.of(folder);
    this.root = "";
    list(folder);
  }

  private void list(Location found) {
    try {
      for (Location.Entry entry : found.list()) {
        Matcher name = FILE.matcher(entry.location().name());
        if (name.matches()) {
          var key = new RunKey(Long.parseLong(name.group(1)), name.group(2));
          modified.merge(key, entry.modified(), BinaryOperator.maxBy(Comparator.naturalOrder()));
          runs.computeIfAbsent(key, run -> new TreeMap<>())
              .put(Objects.toString(name.group(3), ""), entry.location());
        }
      }
    } catch (IOException e) {
      throw unreadable(found, e);
    }
  }

  /** A table's URL as events name it: from the lakehouse's folder, which may be moved. */
  String relative(String url) {
    return url.startsWith(root) ? "./" + url.substring(root.length()) : url;
  }

  String absolute(String table) {
    return table.startsWith("./") ? root + table.substring(2) : table;
  }

  /** Whether what a resumed run would need is stored. */
  boolean isStored() {
    return folder.isPresent() && pipeline.isPresent();
  }

  /** Oldest first. */
  List<RunKey> runs() {
    return List.copyOf(runs.keySet());
  }

  boolean hasSucceeded(RunKey run) {
    return has(run, SUCCEEDED);
  }

  boolean wasWrittenAfter(RunKey run, Instant time) {
    return modified.getOrDefault(run, Instant.MAX).isAfter(time);
  }

  /** The event with which a run begins, or is resumed. */
  ObjectNode newPlan() {
    ObjectNode plan =
        Json.object()
            .put("event", "plan")
            .put("accountsUpTo", lastStart())
            .put("time", System.currentTimeMillis());
    pipeline.ifPresent(name -> plan.put("pipeline", Secrets.mask(name)));
    return plan;
  }

  /** Such a run goes unrecorded if it can write no table, or has no access to the log. */
  void startUnnamed(RunKey run, ObjectNode plan, boolean mayWrite) {
    if (!mayWrite) {
      folder = Optional.empty();
    }
    try {
      folder.ifPresent(this::list);
      append(run, List.of(plan));
    } catch (StorageException e) {
      LoggerFactory.getLogger(RunLog.class)
          .warn("The run is not recorded, so it cannot be undone", e);
      folder = Optional.empty();
    }
  }

  /** Notes that an undo is about to change the run's tables, after which it is never resumed. */
  void markReverting(RunKey run) {
    if (!has(run, REVERTING)) {
      write(run, REVERTING, List.of());
    }
  }

  /** The file that stops the process which has started or resumed a run last. */
  Optional<Location> nextStop(RunKey run) {
    return folder.map(found -> fileIn(found, run, nextStopPart(run)));
  }

  /** Tells that process, if it is still going, to stop. */
  void markStop(RunKey run) {
    write(run, nextStopPart(run), List.of());
  }

  private String nextStopPart(RunKey run) {
    return STOP
        + (1 + partsOf(run).keySet().stream().filter(part -> part.startsWith(STOP)).count());
  }

  /** Throws if an undo has taken back work that a resumed run would count as done. */
  void checkNoneUndone() {
    List<RunKey> broken = broken(/* undoneToo= */ false);
    for (RunKey run : broken.isEmpty() ? broken(/* undoneToo= */ true) : broken) {
      if (has(run, REVERTING)) {
        throw Resumption.refusal("an undo has taken back run " + run.id());
      }
    }
  }

  /** A run that comes after all that are recorded, whatever this machine's clock says. */
  RunKey newRun() {
    return new RunKey(
        Math.max(System.currentTimeMillis(), lastStart() + 1), UUID.randomUUID().toString());
  }

  long lastStart() {
    return runs.keySet().stream().mapToLong(RunKey::started).max().orElse(0);
  }

  /**
   * The run to resume, followed by the selections that have been run since; empty if there is none.
   * It is the last run of all tasks if that did not succeed, or else the last selection that did
   * not.
   */
  List<RunKey> unfinished() {
    return broken(/* undoneToo= */ false);
  }

  private boolean isBroken(RunKey run, boolean undoneToo) {
    return !has(run, SUCCEEDED) && (undoneToo || !has(run, REVERTING));
  }

  private List<RunKey> broken(boolean undoneToo) {
    if (!isStored()) {
      return List.of();
    }
    List<RunKey> all = List.copyOf(runs.keySet());
    int whole = all.size() - 1;
    while (whole >= 0 && has(all.get(whole), SELECTION)) {
      whole--;
    }
    if (whole >= 0 && isBroken(all.get(whole), undoneToo)) {
      return all.subList(whole, all.size());
    }
    for (int selection = all.size() - 1; selection > whole; selection--) {
      if (isBroken(all.get(selection), undoneToo)) {
        return all.subList(selection, all.size());
      }
    }
    return List.of();
  }

  private SortedMap<String, Location> partsOf(RunKey run) {
    return runs.getOrDefault(run, new TreeMap<>());
  }

  private boolean has(RunKey run, String part) {
    return partsOf(run).containsKey(part);
  }

  /** A run's events, in order. */
  List<JsonNode> read(RunKey run) {
    SortedMap<String, Location> parts = partsOf(run);
    Map<String, List<JsonNode>> events = new ConcurrentSkipListMap<>();
    try {
      Parallel.forEach(
          parts.entrySet(), part -> events.put(part.getKey(), events(part.getValue())));
    } catch (IOException | UncheckedIOException e) {
      throw unreadable(folder.orElseThrow(), e);
    }
    return events.values().stream().flatMap(List::stream).toList();
  }

  private static List<JsonNode> events(Location file) throws IOException {
    List<JsonNode> lines = new String(file.readAllBytes(), UTF_8).lines().map(Json::parse).toList();
    if (lines.isEmpty()) {
      throw new IOException(file.name() + " is empty");
    } else if (lines.get(0).path("format").asInt(1) > FORMAT) {
      throw new IOException(file.name() + " was written by a later version of tealrun");
    }
    return lines;
  }

  /** Records the first events of a run of only some tasks. */
  void startSelection(RunKey run, List<ObjectNode> events) {
    write(run, SELECTION, events);
  }

  void append(RunKey run, List<ObjectNode> events) {
    int number = partsOf(run).size();
    // Two processes that resume one run may arrive at the same number.
    write(run, String.format(Locale.ROOT, "%07d-%s", number, UUID.randomUUID()), events);
  }

  /** Appends a run's last events, and deletes the oldest runs if there are many. */
  void appendSuccess(RunKey run, List<ObjectNode> events) throws IOException {
    // What the selections since its start left undone, it has done.
    for (RunKey later : List.copyOf(runs.keySet())) {
      if (isStored()
          && later.started() > run.started()
          && !has(run, SELECTION)
          && !has(later, SUCCEEDED)) {
        write(later, SUCCEEDED, List.of());
      }
    }
    write(run, SUCCEEDED, events);
    if (runs.size() >= RUNS_KEPT + PRUNE_INTERVAL && !folder.orElseThrow().name().equals(UNDOS)) {
      List<RunKey> needed = unfinished();
      for (RunKey old : List.copyOf(runs.keySet()).subList(0, runs.size() - RUNS_KEPT)) {
        if (!needed.contains(old)) {
          // In order, so that a run looks successful for as long as any of it is left.
          for (Location file : partsOf(old).values()) {
            file.delete();
          }
        }
      }
    }
  }

  private void write(RunKey run, String part, List<ObjectNode> events) {
    if (folder.isEmpty()) {
      return;
    }
    Location file = fileIn(folder.get(), run, part);
    var text = new StringBuilder(Json.print(Map.of("format", FORMAT))).append('\n');
    events.forEach(event -> text.append(Json.print(event)).append('\n'));
    try {
      file.replace(out -> out.write(text.toString().getBytes(UTF_8)));
    } catch (IOException e) {
      throw new StorageException(
          "Cannot record the run in " + file.url() + ": " + e.getMessage(), e);
    }
    runs.computeIfAbsent(run, unused -> new TreeMap<>()).put(part, file);
  }

  private static Location fileIn(Location folder, RunKey run, String part) {
    return folder.resolve(
        String.format(Locale.ROOT, "%015d-%s.%s.jsonl", run.started(), run.id(), part));
  }

  private static StorageException unreadable(Location folder, Exception cause) {
    return new StorageException(
        "Cannot read the earlier runs from " + folder.url() + ": " + cause.getMessage(), cause);
  }
}
