package io.tealrun.internal.delta;

import io.tealrun.internal.util.Digest;
import java.util.Locale;
import java.util.Optional;

/**
 * One task's batch, as a transaction identifier of a table names it.
 *
 * @param digest stands for the batch's id, which may hold a secret
 */
public record Batch(String task, String digest) {
  static final String PREFIX = "tealrun:batch:";

  public static Batch withId(String task, String batchId) {
    return new Batch(task.toLowerCase(Locale.ROOT), Digest.of(batchId));
  }

  /** Empty if the identifier is no batch's. A task's name may hold a colon, and a digest not. */
  public static Optional<Batch> of(String identifier) {
    int end = identifier.lastIndexOf(':');
    return identifier.startsWith(PREFIX) && end >= PREFIX.length()
        ? Optional.of(
            new Batch(identifier.substring(PREFIX.length(), end), identifier.substring(end + 1)))
        : Optional.empty();
  }

  public String identifier() {
    return PREFIX + task + ":" + digest;
  }
}
