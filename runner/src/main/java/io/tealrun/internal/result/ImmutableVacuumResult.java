package io.tealrun.internal.result;

import io.tealrun.VacuumResult;
import java.util.List;

/** The values of a {@link VacuumResult}. */
public record ImmutableVacuumResult(String table, boolean dryRun, List<String> files, long bytes)
    implements VacuumResult {
  public ImmutableVacuumResult {
    files = List.copyOf(files);
  }
}
