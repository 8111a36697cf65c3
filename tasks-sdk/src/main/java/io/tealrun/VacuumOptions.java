package io.tealrun;

import java.time.Duration;
import java.util.Optional;

/**
 * How to vacuum a table.
 *
 * @param isDryRun whether to report the files without deleting them
 * @param retention how long a replaced version stays readable; the table's own setting if empty
 * @param allowsShortRetention whether that may be less than the table's own setting
 */
public record VacuumOptions(
    boolean isDryRun, Optional<Duration> retention, boolean allowsShortRetention) {
  public VacuumOptions {
    if (retention.filter(Duration::isNegative).isPresent()) {
      throw new TealrunException(
          "The retention is " + retention.get() + ", and must not be negative.");
    }
  }

  /** Deletes what has passed the table's own retention. */
  public static VacuumOptions defaults() {
    return new VacuumOptions(false, Optional.empty(), false);
  }

  public VacuumOptions dryRun() {
    return new VacuumOptions(true, retention, allowsShortRetention);
  }

  /** Keeps every version that was current within this time. */
  public VacuumOptions retain(Duration time) {
    return new VacuumOptions(isDryRun, Optional.of(time), allowsShortRetention);
  }

  /** Accepts a retention below the table's, though queries of older versions may then fail. */
  public VacuumOptions allowShortRetention() {
    return new VacuumOptions(isDryRun, retention, true);
  }
}
