package io.tealrun;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** How a table is vacuumed. Start from {@link #defaults}; each method returns a changed copy. */
public final class VacuumOptions extends ImmutableValue<VacuumOptions> {
  private static final Attribute<Boolean> DRY_RUN = new Attribute<>("dryRun", false);
  private static final Attribute<Duration> RETENTION = new Attribute<>("retention");
  private static final Attribute<Boolean> ALLOW_SHORT =
      new Attribute<>("allowShortRetention", false);

  private static final Attribute<Boolean> ERASE = new Attribute<>("eraseHistory", false);

  private VacuumOptions(Map<Attribute<?>, Object> values) {
    super(values, VacuumOptions::new);
  }

  /** Deletes what has passed the table's own retention. */
  public static VacuumOptions defaults() {
    return new VacuumOptions(Map.of());
  }

  public VacuumOptions dryRun() {
    return with(DRY_RUN, true);
  }

  /** Keeps every version that was current within this time. */
  public VacuumOptions retain(Duration time) {
    if (time.isNegative()) {
      throw new InvalidPipelineException(
          "The retention is " + time + ", and must not be negative.");
    }
    return with(RETENTION, time);
  }

  /** Accepts a retention below the table's, though queries of older versions may then fail. */
  public VacuumOptions allowShortRetention() {
    return with(ALLOW_SHORT, true);
  }

  /**
   * Destroys every version but the newest, in the log too, so that the table's folder holds no
   * value of a deleted row. It takes neither a retention nor a dry run.
   */
  public VacuumOptions eraseHistory() {
    return with(ERASE, true);
  }

  /** See {@link #eraseHistory}. */
  public boolean erasesHistory() {
    return get(ERASE);
  }

  /** Whether the files are reported without being deleted. */
  public boolean isDryRun() {
    return get(DRY_RUN);
  }

  /** How long a replaced version stays readable; the table's own setting if empty. */
  public Optional<Duration> retention() {
    return stated(RETENTION);
  }

  /** See {@link #allowShortRetention}. */
  public boolean allowsShortRetention() {
    return get(ALLOW_SHORT);
  }
}
