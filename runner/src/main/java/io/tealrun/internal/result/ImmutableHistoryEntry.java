package io.tealrun.internal.result;

import io.tealrun.ChangedRows;
import io.tealrun.HistoryEntry;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** The values of a {@link HistoryEntry}. */
public record ImmutableHistoryEntry(
    long version,
    Instant time,
    Optional<String> operation,
    Optional<String> mode,
    OptionalLong rows,
    Optional<ChangedRows> changedRows,
    Optional<String> task,
    Optional<String> run)
    implements HistoryEntry {}
