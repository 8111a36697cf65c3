package io.tealrun;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How one task ended.
 *
 * @param table the table it writes, as {@code schema.table}
 * @param version that table's version after the task
 * @param reason why it was skipped or found nothing to do
 */
public record TaskResult(
    String name,
    Status status,
    Optional<String> table,
    OptionalLong version,
    long rowsWritten,
    long bytesWritten,
    Duration time,
    Optional<String> reason,
    Optional<TealrunException> error) {
  /** The ways a task can end. */
  public enum Status {
    SUCCEEDED,
    /** It had nothing to commit, and the run went on. */
    SKIPPED,
    /** A Java task ended the run without failing it. */
    NOTHING_TO_DO,
    FAILED,
    /** The run ended before it. */
    NOT_RUN
  }
}
