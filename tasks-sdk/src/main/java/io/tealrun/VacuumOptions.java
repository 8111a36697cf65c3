package io.tealrun;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a table is vacuumed. Start from {@link #defaults}; each method returns a changed copy. */
public final class VacuumOptions {
  private final boolean isDryRun;
  private final Optional<Duration> retention;
  private final boolean allowsShortRetention;

  private VacuumOptions(
      boolean isDryRun, Optional<Duration> retention, boolean allowsShortRetention) {
    this.isDryRun = isDryRun;
    this.retention = retention;
    this.allowsShortRetention = allowsShortRetention;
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
    if (time.isNegative()) {
      throw new TealrunException("The retention is " + time + ", and must not be negative.");
    }
    return new VacuumOptions(isDryRun, Optional.of(time), allowsShortRetention);
  }

  /** Accepts a retention below the table's, though queries of older versions may then fail. */
  public VacuumOptions allowShortRetention() {
    return new VacuumOptions(isDryRun, retention, true);
  }

  /** Whether the files are reported without being deleted. */
  public boolean isDryRun() {
    return isDryRun;
  }

  /** How long a replaced version stays readable; the table's own setting if empty. */
  public Optional<Duration> retention() {
    return retention;
  }

  /** See {@link #allowShortRetention}. */
  public boolean allowsShortRetention() {
    return allowsShortRetention;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VacuumOptions that
        && isDryRun == that.isDryRun
        && retention.equals(that.retention)
        && allowsShortRetention == that.allowsShortRetention;
  }

  @Override
  public int hashCode() {
    return Objects.hash(isDryRun, retention, allowsShortRetention);
  }

  @Override
  public String toString() {
    return "VacuumOptions[isDryRun=%s, retention=%s, allowsShortRetention=%s]"
        .formatted(isDryRun, retention, allowsShortRetention);
  }
}
