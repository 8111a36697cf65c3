package io.tealrun;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How one task ended.
 *
 * @param table the table it writes, as {@code schema.table}
 * @param version that table's version after the task
 * @param columns that table's columns after the task
 * @param startedAfter how long the run had been going when it started
 * @param reason why it was skipped or found nothing to do, or why a changed-only run ran it
 */
public record TaskResult(
    String name,
    Status status,
    Optional<String> table,
    OptionalLong version,
    long rowsWritten,
    long bytesWritten,
    List<Column> columns,
    Duration startedAfter,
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
