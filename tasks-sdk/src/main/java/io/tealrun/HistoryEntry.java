package io.tealrun;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One commit of a table. What its writer did not record is empty.
 *
 * @param operation such as {@code WRITE} or {@code MERGE}
 * @param mode such as {@code Append} or {@code Overwrite}
 * @param rows how many were added, updated or deleted; an overwrite counts only the new ones
 * @param run the id of the run that {@code task} was part of
 */
public record HistoryEntry(
    long version,
    Instant time,
    Optional<String> operation,
    Optional<String> mode,
    OptionalLong rows,
    Optional<String> task,
    Optional<String> run) {}
