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
 * @param hasFile whether the task folder has the file of a task of a name
 */
public record BatchOrigin(Optional<String> pipeline, String rows, Predicate<String> hasFile) {
  private static final String PIPELINE = "batchPipeline";
  private static final String ROWS = "batchQuery";

  /** Digests, because SQL may hold a secret. */
  public Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>(Map.of(ROWS, Digest.of(rows)));
    pipeline.ifPresent(name -> notes.put(PIPELINE, Digest.of(name)));
    return notes;
  }

  /**
   * Other SQL alone does not show that, as a task may be edited when it is renamed. False also if
   * the commit does not tell.
   */
  boolean isUnrelatedTo(CommitInfo load) {
    Optional<String> ours = pipeline.map(Digest::of);
    Optional<String> theirs = load.parameter(PIPELINE);
    return load.parameter(ROWS).filter(other -> !other.equals(Digest.of(rows))).isPresent()
        && (ours.isPresent() && theirs.isPresent()
            ? !ours.equals(theirs)
            : hasFile.test(TaskNames.withoutValues(Author.spelledTaskOf(load))));
  }
}
