package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.InputFiles;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.WriteRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a task's result rests on, by which a changed-only run tells that it would repeat its last
 * commit. Each commit carries one. It is taken before the task reads anything, so an input that
 * changes in between makes the task run again.
 */
final class Fingerprint {
  private static final String NOTE = "fingerprint";
  private static final String FORMAT = "format";

  /** One that states no format has this one. */
  private static final String CURRENT_FORMAT = "1";

  private static final String TABLE = "table ";
  private static final String ABSENT = "absent";

  /** A digest or version of each thing, by how a reason names it. */
  private final Map<String, String> parts = new TreeMap<>();

  private final Map<String, TableSnapshot> inputs = new HashMap<>();

  /** Why there can be no fingerprint, if so. */
  private final Optional<String> alwaysRuns;

  private Fingerprint(Optional<String> alwaysRuns) {
    this.alwaysRuns = alwaysRuns;
  }

  static Fingerprint of(Step step, TaskLineage lineage, Sessions sessions) {
    var fingerprint = new Fingerprint(lineage.unknown().or(lineage::unrepeatable));
    if (fingerprint.alwaysRuns.isPresent()) {
      return fingerprint;
    } else if (step.request().isEmpty()) {
      return new Fingerprint(Optional.of("it writes no table"));
    }
    try {
      fingerprint.take(step.request().get(), lineage, sessions);
      return fingerprint;
    } catch (TealrunException e) {
      // If the task needs that input, it will fail with the right error.
      return new Fingerprint(Optional.of("an input cannot be fingerprinted: " + e.getMessage()));
    }
  }

  private void take(WriteRequest write, TaskLineage lineage, Sessions sessions) {
    var definition = new WriteDefinition(write);
    parts.put(
        "its SQL",
        Digest.of(definition.sql() + "[" + String.join(", ", lineage.definitions()) + "]"));
    parts.put("its options", Digest.of(definition.options() + sessions.database().timeZone()));
    for (TableName table : lineage.reads()) {
      Optional<TableSnapshot> input = sessions.lakehouse().table(table).latest();
      input.ifPresent(snapshot -> inputs.put(TABLE + table, snapshot));
      parts.put(
          TABLE + table,
          input.map(snapshot -> snapshot.id() + "@" + snapshot.version()).orElse(ABSENT));
    }
    if (!lineage.files().isEmpty()) {
      var files = new InputFiles(sessions, write.author().baseFolder());
      parts.put("its input files", Digest.of(files.describe(lineage.files())));
    }
  }

  /** What the task's commit records. */
  Map<String, String> notes() {
    if (alwaysRuns.isPresent()) {
      return Map.of();
    }
    Map<String, String> stored = new TreeMap<>(parts);
    stored.put(FORMAT, CURRENT_FORMAT);
    return Map.of(NOTE, Json.print(stored));
  }

  /** Why the step has to run; empty if it does not. */
  Optional<String> change(Step step, Sessions sessions) {
    if (alwaysRuns.isPresent()) {
      return Optional.of("it always runs: " + alwaysRuns.get());
    }
    WriteRequest write = step.request().orElseThrow();
    Optional<TableSnapshot> target = sessions.lakehouse().table(write.table()).latest();
    return target.isEmpty() ? Optional.of("its table does not exist") : change(write, target.get());
  }

  /** Why a version of its table needs the write; empty if it does not. */
  Optional<String> change(WriteRequest write, TableSnapshot target) {
    if (alwaysRuns.isPresent()) {
      return alwaysRuns;
    }
    Optional<JsonNode> then =
        lastCommitOf(write, target).flatMap(commit -> commit.parameter(NOTE)).map(Json::parse);
    if (then.isEmpty()) {
      return Optional.of("its table was last written by something else");
    } else if (!then.get().path(FORMAT).asText(CURRENT_FORMAT).equals(CURRENT_FORMAT)) {
      throw new TealrunException(
          "A later version of tealrun recorded the last commit to %s, so this one cannot tell what has changed since."
              .formatted(write.table()));
    }
    List<String> changed =
        parts.keySet().stream()
            .filter(part -> differs(part, then.get().path(part).asText()))
            .toList();
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(" and ", changed) + " changed");
  }

  /** The task's last commit, if what it did still stands. Appends do not undo one another. */
  private static Optional<CommitInfo> lastCommitOf(WriteRequest write, TableSnapshot target) {
    Predicate<CommitInfo> own =
        commit -> commit.parameter(Author.TASK).equals(Optional.of(write.author().task()));
    boolean appends = QueryWrite.of(write).onlyAdds();
    return History.inEffect(target)
        .filter(commit -> commit.changesRows() && !commit.is(Operation.RESTORE))
        .filter(commit -> own.test(commit) || !(appends && commit.isAppend()))
        .findFirst()
        .filter(own);
  }

  private boolean differs(String part, String then) {
    if (then.equals(parts.get(part))) {
      return false;
    }
    TableSnapshot input = inputs.get(part);
    if (input == null || !then.startsWith(input.id() + "@")) {
      return true;
    }
    long version = Long.parseLong(then.substring(then.lastIndexOf('@') + 1));
    return !History.onlyRearrangedSince(version, input);
  }
}
