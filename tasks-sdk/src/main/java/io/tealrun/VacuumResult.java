package io.tealrun;

import java.util.List;

/** What {@link Tealrun#vacuum} deleted, or in a dry run would delete. */
public interface VacuumResult {
  String table();

  boolean dryRun();

  /** Paths within the table's folder, those of the log included. */
  List<String> files();

  long bytes();
}
