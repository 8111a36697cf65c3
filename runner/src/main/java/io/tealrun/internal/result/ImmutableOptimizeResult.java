package io.tealrun.internal.result;

import io.tealrun.OptimizeResult;

/** The values of an {@link OptimizeResult}. */
public record ImmutableOptimizeResult(String table, long version, int filesRemoved, int filesAdded)
    implements OptimizeResult {}
