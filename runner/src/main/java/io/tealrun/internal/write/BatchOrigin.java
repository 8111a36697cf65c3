package io.tealrun.internal.write;

import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.util.Digest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a batch's commit notes of its task, besides the name. A task that shares neither of these
 * with it is another task, and not that one renamed.
 *
 * @param pipeline the name of the pipeline that lists the task, if it has one
 * @param rows what gives the task its rows: its SQL, and any source that it fetches
 */
public record BatchOrigin(Optional<String> pipeline, String rows) {
  private static final String PIPELINE = "batchPipeline";
  private static final String ROWS = "batchQuery";

  /** Digests, because SQL may hold a secret. */
  public Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>(Map.of(ROWS, Digest.of(rows)));
    pipeline.ifPresent(name -> notes.put(PIPELINE, Digest.of(name)));
    return notes;
  }

  /** False also if the commit does not tell. */
  boolean isUnrelatedTo(CommitInfo load) {
    return load.parameter(ROWS).isPresent()
        && notes().entrySet().stream()
            .noneMatch(note -> load.parameter(note.getKey()).equals(Optional.of(note.getValue())));
  }
}
