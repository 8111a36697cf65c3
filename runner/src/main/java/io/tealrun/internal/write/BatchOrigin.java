package io.tealrun.internal.write;

import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.util.Digest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a batch's commit notes of its task, besides the name, by which another task can tell that it
 * is not that one renamed.
 *
 * @param pipeline the name of the pipeline that lists the task, if it has one
 * @param rows what gives the task its rows: its SQL, and any source that it fetches
 * @param extension that of the task's file
 * @param hasFile whether the task folder has a file
 */
public record BatchOrigin(
    Optional<String> pipeline, String rows, String extension, Predicate<String> hasFile) {
  private static final String PIPELINE = "batchPipeline";
  private static final String ROWS = "batchQuery";
  private static final String EXTENSION = "batchFileType";

  /** Digests, because SQL may hold a secret. */
  public Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>(Map.of(ROWS, Digest.of(rows), EXTENSION, extension));
    pipeline.ifPresent(name -> notes.put(PIPELINE, Digest.of(name)));
    return notes;
  }

  /**
   * Other SQL and another pipeline do not show that, as all may change at once, but a renamed
   * task's file is gone. False also if the commit does not tell.
   */
  boolean isUnrelatedTo(CommitInfo load) {
    return load.parameter(ROWS).filter(other -> !other.equals(Digest.of(rows))).isPresent()
        && (pipeline.isEmpty() || !pipeline.map(Digest::of).equals(load.parameter(PIPELINE)))
        && load.parameter(EXTENSION)
            .map(other -> TaskNames.withoutValues(Author.spelledTaskOf(load)) + other)
            .filter(hasFile)
            .isPresent();
  }
}
