package io.tealrun;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** One commit of a table. What its writer did not record is empty. */
public interface HistoryEntry {
  long version();

  Instant time();

  /** What it did, such as {@code WRITE} or {@code MERGE}. */
  Optional<String> operation();

  /** How it wrote, such as {@code Append} or {@code Overwrite}. */
  Optional<String> mode();

  /** How many rows were added, updated or deleted; an overwrite counts only the new ones. */
  OptionalLong rows();

  /** The same apart, for a commit that changed single rows. */
  Optional<ChangedRows> changedRows();

  Optional<String> task();

  /** The id of the run that {@link #task} was part of. */
  Optional<String> run();
}
