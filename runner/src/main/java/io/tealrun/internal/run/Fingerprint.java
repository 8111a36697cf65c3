package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.InputFiles;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a task's result rests on, by which a changed-only run tells that it would repeat its last
 * commit. Each commit carries one, with the table versions that the task read. Files are looked at
 * before it reads them, so one that changes in between makes the task run again.
 */
final class Fingerprint {
  private static final String NOTE = "fingerprint";
  private static final String OWNER = "owner";
  private static final String FORMAT = "format";

  /** One that states no format has this one. */
  private static final String CURRENT_FORMAT = "1";

  private static final String TABLE = "table ";
  private static final String ABSENT = "absent";

  private static final String NOT_OWN = "its table was last written by something else";

  /** Tells the task from others of its name. A fingerprint without one is taken for its own. */
  private final String owner;

  /** Of its SQL, options and files, by how a reason names each. */
  private final Map<String, String> digests;

  private final Set<TableName> tables;
  private final Map<TableName, Optional<TableSnapshot>> latest = new HashMap<>();

  /** Why there can be no fingerprint, if so. */
  private final Optional<String> alwaysRuns;

  private final Lakehouse lakehouse;
  private final ViewStamps views;

  private Fingerprint(
      String owner,
      Map<String, String> digests,
      Set<TableName> tables,
      Optional<String> alwaysRuns,
      ViewStamps views) {
    this.owner = owner;
    this.digests = digests;
    this.tables = tables;
    this.alwaysRuns = alwaysRuns;
    this.lakehouse = views.sessions().lakehouse();
    this.views = views;
  }

  static Fingerprint of(Step step, String owner, TaskLineage lineage, Sessions sessions) {
    Optional<String> unrepeatable = lineage.unknown().or(lineage::unrepeatable);
    if (step.changesView()) {
      return none("it stores or drops a view", sessions);
    } else if (unrepeatable.isPresent() || step.request().isEmpty()) {
      return none(
          unrepeatable.orElse(
              step.table().isEmpty() ? "it writes no table" : "it changes a table in place"),
          sessions);
    }
    WriteRequest write = step.request().get();
    var definition = new WriteDefinition(write);
    Map<String, String> digests = new TreeMap<>();
    digests.put(
        "its SQL",
        Digest.of(definition.sql() + "[" + String.join(", ", lineage.definitions()) + "]"));
    digests.put("its options", Digest.of(definition.options() + sessions.database().timeZone()));
    try {
      if (!lineage.files().isEmpty()) {
        var files = new InputFiles(sessions, write.author().baseFolder());
        digests.put("its input files", Digest.of(files.describe(lineage.files())));
      }
    } catch (TealrunException e) {
      return none(unreadable(e), sessions);
    }
    return new Fingerprint(
        owner, digests, lineage.reads(), Optional.empty(), new ViewStamps(sessions, lineage));
  }

  /** What tells each step from those of its name, in its own pipeline and in others. */
  static List<String> owners(Optional<String> pipeline, List<Step> steps) {
    String prefix = Digest.of(pipeline.orElse("")) + "/";
    Map<String, Integer> seen = new HashMap<>();
    List<String> owners = new ArrayList<>();
    steps.forEach(step -> owners.add(prefix + seen.merge(step.name(), 1, Integer::sum)));
    return owners;
  }

  private static Fingerprint none(String why, Sessions sessions) {
    return new Fingerprint(
        "",
        Map.of(),
        Set.of(),
        Optional.of(why),
        new ViewStamps(sessions, TaskLineage.opaque(why)));
  }

  /** If the task needs that input, it will fail with the right error. */
  private static String unreadable(TealrunException failure) {
    return "an input cannot be fingerprinted: " + failure.getMessage();
  }

  /** What the task's commit records. */
  Map<String, String> notes(ReadSet reads) {
    if (alwaysRuns.isPresent()) {
      return Map.of();
    }
    Map<String, String> stored = new TreeMap<>(digests);
    stored.put(FORMAT, CURRENT_FORMAT);
    stored.put(OWNER, owner);
    try {
      tables.forEach(
          name ->
              stored.put(
                  TABLE + name,
                  views
                      .asRead(name, reads)
                      .orElseGet(() -> versionRead(lakehouse.table(name), reads))));
    } catch (TealrunException unreadAndUnreadable) {
      return Map.of();
    }
    return Map.of(NOTE, Json.print(stored));
  }

  private String versionRead(DeltaTable table, ReadSet reads) {
    Long read = reads.directVersions().get(table.location().url());
    if (read == null) {
      return table.latest().map(now -> stamp(now, now.version())).orElse(ABSENT);
    }
    return read == ReadSet.ABSENT
        ? ABSENT
        : table.recent().map(seen -> stamp(seen, read)).orElse("");
  }

  /**
   * A staged version may be published under a later number, after rows that the task has not seen.
   */
  private String stamp(TableSnapshot table, long version) {
    return table.id()
        + "@"
        + lakehouse
            .draft()
            .flatMap(draft -> draft.branchOf(table.table()))
            .map(branch -> branch.firstWithRowsOf(version))
            .orElse(version);
  }

  /** Why the step has to run; empty if it does not. */
  Optional<String> change(Step step, CommitCache commits) {
    if (alwaysRuns.isPresent()) {
      return Optional.of("it always runs: " + alwaysRuns.get());
    }
    WriteRequest write = step.request().orElseThrow();
    Optional<TableSnapshot> target = lakehouse.table(write.table()).latest();
    return target.isEmpty()
        ? Optional.of("its table does not exist")
        : change(write, target.get(), commits);
  }

  /** Why a version of its table needs the write; empty if it does not. */
  Optional<String> change(WriteRequest write, TableSnapshot target, CommitCache commits) {
    if (alwaysRuns.isPresent()) {
      return alwaysRuns;
    }
    latest.clear();
    Optional<String> sinceLast =
        recorded(write, target, commits)
            .findFirst()
            .map(then -> changeSince(then, write, commits))
            .orElse(Optional.of(NOT_OWN));
    if (sinceLast.isEmpty()) {
      return sinceLast;
    }
    return recorded(write, target, commits)
        .filter(then -> then.path(OWNER).asText(owner).equals(owner))
        .findFirst()
        .map(then -> changeSince(then, write, commits))
        .orElse(sinceLast);
  }

  private Optional<String> changeSince(JsonNode then, WriteRequest write, CommitCache commits) {
    if (then.isEmpty()) {
      return Optional.of(NOT_OWN);
    } else if (!then.path(FORMAT).asText(CURRENT_FORMAT).equals(CURRENT_FORMAT)) {
      throw new TealrunException(
          "A later version of tealrun recorded the last commit to %s, so this one cannot tell what has changed since."
              .formatted(write.table()));
    }
    Set<String> changed = new TreeSet<>(digests.keySet());
    changed.removeIf(part -> then.path(part).asText().equals(digests.get(part)));
    try {
      tables.stream()
          .filter(name -> hasChanged(name, then.path(TABLE + name).asText(), commits))
          .forEach(
              name ->
                  changed.add(
                      (ViewStamps.isOne(then.path(TABLE + name).asText()) ? "view " : TABLE)
                          + name));
    } catch (TealrunException e) {
      return Optional.of(unreadable(e));
    }
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(" and ", changed) + " changed");
  }

  /**
   * The fingerprints of the commits under the task's name whose effect still stands, newest first.
   * Appends do not undo one another, but any other write has to be the table's last, but for
   * disjoint iterations.
   */
  private static Stream<JsonNode> recorded(
      WriteRequest write, TableSnapshot target, CommitCache cache) {
    Stream<CommitInfo> commits =
        History.inEffect(target, cache)
            .filter(commit -> commit.changesRows() && !commit.is(Operation.RESTORE));
    return (QueryWrite.of(write).onlyAdds()
            ? commits.filter(commit -> !commit.isAlteration()).takeWhile(CommitInfo::isAppend)
            : commits.dropWhile(Slice.apartFrom(write)).limit(1))
        .filter(commit -> commit.parameter(Author.TASK).equals(Optional.of(write.author().task())))
        .map(commit -> Json.parse(commit.parameter(NOTE).orElse("{}")));
  }

  private boolean hasChanged(TableName name, String then, CommitCache commits) {
    Optional<TableSnapshot> now =
        latest.computeIfAbsent(name, table -> lakehouse.table(table).latest());
    if (now.isEmpty()) {
      return !then.equals(views.now(name).orElse(ABSENT));
    } else if (!then.startsWith(now.get().id() + "@")) {
      return true;
    }
    long version = Long.parseLong(then.substring(then.lastIndexOf('@') + 1));
    return !History.onlyRearrangedSince(version, now.get(), commits);
  }
}
