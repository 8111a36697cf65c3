package io.tealrun;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How one task ended. */
public interface TaskResult {
  String name();

  Status status();

  /** The table it writes, as {@code schema.table}. */
  Optional<String> table();

  /** That table's version after the task. */
  OptionalLong version();

  long rowsWritten();

  long bytesWritten();

  /** What it did to single rows of that table, as a merge, replace_where, UPDATE or DELETE does. */
  Optional<ChangedRows> changedRows();

  /** That table's columns after the task. */
  List<Column> columns();

  /** How long the run had been going when it started. */
  Duration startedAfter();

  Duration time();

  /**
   * Why it was skipped or found nothing to do, or why a changed-only run ran it, and what it
   * skipped or assumed in its input.
   */
  Optional<String> reason();

  Optional<TealrunException> error();

  /** The ways a task can end. */
  enum Status {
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
