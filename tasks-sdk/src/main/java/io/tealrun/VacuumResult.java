package io.tealrun;

import java.util.List;
import java.util.Locale;

/** What {@link Tealrun#vacuum} deleted, or in a dry run would delete. */
public interface VacuumResult {
  String table();

  boolean dryRun();

  /** Paths within the table's folder, those of the log included. */
  List<String> files();

  long bytes();

  /** One sentence that says so. */
  default String summary() {
    int count = files().size();
    return String.format(
        Locale.ROOT,
        "%s %,d %s (%,d bytes) from %s.",
        dryRun() ? "Would delete" : "Deleted",
        count,
        count == 1 ? "file" : "files",
        bytes(),
        table());
  }
}
