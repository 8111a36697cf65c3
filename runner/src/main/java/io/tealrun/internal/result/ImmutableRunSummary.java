package io.tealrun.internal.result;

import io.tealrun.RunSummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The values of a {@link RunSummary}. */
public record ImmutableRunSummary(
    String id,
    Optional<String> pipeline,
    Instant started,
    RunSummary.Status status,
    Optional<String> failedTask,
    Optional<String> undoes,
    List<String> tables)
    implements RunSummary {}
