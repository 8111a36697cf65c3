package io.tealrun;

import java.util.List;

/**
 * What {@link Tealrun#vacuum} deleted, or in a dry run would delete.
 *
 * @param files paths within the table's folder, those of the log included
 */
public record VacuumResult(String table, boolean dryRun, List<String> files, long bytes) {
  public VacuumResult {
    files = List.copyOf(files);
  }
}
