package io.tealrun.internal.write;

import static java.util.stream.Collectors.toMap;

import io.tealrun.Mode;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.storage.Secrets;
import io.tealrun.internal.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a write's commit says of itself, in the words that Spark uses for the same operation. */
final class WriteNote {
  private WriteNote() {}

  static CommitNote of(
      WriteRequest request,
      Staged staged,
      Staging staging,
      List<DataFile> removed,
      Snapshots snapshots) {
    Map<String, String> parameters = new HashMap<>(request.origin().notes());
    parameters.put(
        "mode",
        switch (request.mode()) {
          case OVERWRITE, REPLACE_WHERE -> "Overwrite";
          case APPEND -> "Append";
          case IGNORE -> "Ignore";
          case MERGE -> "Merge";
        });
    parameters.put("partitionBy", Json.print(staged.definition().partitionColumns()));
    // As written, because a parameter's value could be a secret.
    request
        .options()
        .where()
        .ifPresent(where -> parameters.put("predicate", Json.print(List.of(Secrets.mask(where)))));
    if (request.mode() == Mode.MERGE) {
      parameters.put("key", Json.print(request.options().key()));
    }
    Map<String, Long> counts =
        new HashMap<>(
            Map.of(
                "numFiles",
                (long) staging.files().size(),
                "numOutputRows",
                staging.rows(),
                "numOutputBytes",
                staging.bytes(),
                "numRemovedFiles",
                (long) removed.size()));
    counts.putAll(staged.metrics());
    return new CommitNote(
        request.mode() == Mode.MERGE ? "MERGE" : "WRITE",
        parameters,
        counts.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, count -> count.getValue().toString())),
        request.mode() == Mode.APPEND && !snapshots.hasRead(request.table()));
  }
}
