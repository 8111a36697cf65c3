package io.tealrun.internal.result;

import io.tealrun.RestoreResult;

/** The values of a {@link RestoreResult}. */
public record ImmutableRestoreResult(
    String table, long version, long restoredVersion, int filesRemoved, int filesRestored)
    implements RestoreResult {}
