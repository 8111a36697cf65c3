package io.tealrun;

/**
 * What {@link Tealrun#restore} did.
 *
 * @param version the new version, which equals {@code restoredVersion} in rows and columns
 */
public record RestoreResult(
    String table, long version, long restoredVersion, int filesRemoved, int filesRestored) {}
