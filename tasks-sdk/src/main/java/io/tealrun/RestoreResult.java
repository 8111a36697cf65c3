package io.tealrun;

/** What {@link Tealrun#restore} did. */
public interface RestoreResult {
  String table();

  /** The new version, which equals {@link #restoredVersion} in rows and columns. */
  long version();

  long restoredVersion();

  int filesRemoved();

  int filesRestored();
}
