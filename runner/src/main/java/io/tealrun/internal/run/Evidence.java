package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.InputFiles;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tells whether a task would only repeat its last commit. Each commit carries a fingerprint, taken
 * before the task read anything, so an input that changes in between makes it run again.
 */
record Evidence(Sessions sessions) {
  private static final String NOTE = "fingerprint";

  /**
   * What a task's result rests on.
   *
   * @param parts a digest or version for each thing, by how a reason names it
   * @param alwaysRuns why there can be no fingerprint, if so
   */
  record Fingerprint(Map<String, String> parts, Optional<String> alwaysRuns) {
    Map<String, String> notes() {
      return alwaysRuns.isPresent() ? Map.of() : Map.of(NOTE, Json.print(parts));
    }
  }

  Fingerprint of(Step step, TaskLineage footprint) {
    Optional<String> unrepeatable = footprint.unknown().or(footprint::unrepeatable);
    if (unrepeatable.isPresent() || step.request().isEmpty()) {
      return new Fingerprint(Map.of(), unrepeatable.or(() -> Optional.of("it writes no table")));
    }
    WriteRequest write = step.request().get();
    Map<String, String> parts = new TreeMap<>();
    parts.put("its SQL", Digest.of(write.sqlText() + footprint.definitions()));
    parts.put("its options", Digest.of(write.optionsText() + sessions.database().timeZone()));
    try {
      for (TableName table : footprint.reads()) {
        parts.put(
            "table " + table,
            sessions
                .lakehouse()
                .table(table)
                .latest()
                .map(snapshot -> snapshot.id() + "@" + snapshot.version())
                .orElse("absent"));
      }
      if (!footprint.files().isEmpty()) {
        parts.put(
            "its input files",
            Digest.of(
                new InputFiles(sessions, write.origin().baseFolder()).describe(footprint.files())));
      }
    } catch (TealrunException e) {
      // If the task needs that input, it will fail with the right error.
      return new Fingerprint(
          Map.of(), Optional.of("an input cannot be fingerprinted: " + e.getMessage()));
    }
    return new Fingerprint(parts, Optional.empty());
  }

  /** Why the step has to run; empty if it does not. */
  Optional<String> change(Step step, Fingerprint now) {
    if (now.alwaysRuns().isPresent()) {
      return now.alwaysRuns().map(why -> "it always runs: " + why);
    }
    WriteRequest write = step.request().orElseThrow();
    Optional<TableSnapshot> target = sessions.lakehouse().table(write.table()).latest();
    if (target.isEmpty()) {
      return Optional.of("its table does not exist");
    }
    Map<String, String> last =
        History.notesNewestFirst(target.get())
            .filter(History.Notes::changesRows)
            .findFirst()
            .map(History.Notes::parameters)
            .orElse(Map.of());
    if (!last.containsKey(NOTE)
        || !Objects.equals(last.get("task"), write.origin().notes().get("task"))) {
      return Optional.of("its table was last written by something else");
    }
    JsonNode then = Json.parse(last.get(NOTE));
    List<String> changed =
        now.parts().entrySet().stream()
            .filter(part -> !then.path(part.getKey()).asText().equals(part.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(" and ", changed) + " changed");
  }
}
