package io.tealrun.internal.delta;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.Metadata;
import io.tealrun.TealrunException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How long a table keeps what it no longer needs.
 *
 * @param log empty if the log is never to be cleaned
 * @param transactions empty if transaction identifiers never expire
 */
public record Retention(Duration files, Optional<Duration> log, Optional<Duration> transactions) {
  /** Until it has been silent for this long, a write counts as running, whatever the retention. */
  public static final Duration WRITE_IN_FLIGHT = Duration.ofHours(24);

  /** A writer takes care from this age on. The other half allows for clocks that differ. */
  private static final Duration AT_RISK = WRITE_IN_FLIGHT.dividedBy(2);

  public static Retention of(TableSnapshot snapshot) {
    Metadata metadata = snapshot.kernel().getMetadata();
    boolean cleansLog =
        !snapshot.kernel().getProtocol().getWriterFeatures().contains("checkpointProtection");
    return snapshot
        .table()
        .reading(
            () ->
                new Retention(
                    Duration.ofMillis(TableConfig.TOMBSTONE_RETENTION.fromMetadata(metadata)),
                    cleansLog && TableConfig.EXPIRED_LOG_CLEANUP_ENABLED.fromMetadata(metadata)
                        ? Optional.of(
                            Duration.ofMillis(TableConfig.LOG_RETENTION.fromMetadata(metadata)))
                        : Optional.empty(),
                    TableConfig.SET_TRANSACTION_RETENTION
                        .fromMetadata(metadata)
                        .map(Duration::ofMillis)));
  }

  /**
   * Refuses new files that have waited so long that a vacuum could take them for a killed run's.
   */
  static void checkNotAbandoned(DeltaTable table, Change change) {
    // A file with a deletion vector is an old one, which is added anew.
    List<DataFile> written =
        change.added().stream().filter(file -> file.deletionVector().isEmpty()).toList();
    if (change.note().operation() != Operation.RESTORE
        && !written.isEmpty()
        && written.stream().allMatch(file -> atRisk(file.modificationTime()))) {
      throw new TealrunException(
          "Cannot write table "
              + table.name()
              + ". Its files were written over "
              + AT_RISK.toHours()
              + " hours ago, so a vacuum may be removing them. Nothing was committed. Run it again.");
    }
  }

  private static boolean atRisk(long modifiedMillis) {
    return Instant.ofEpochMilli(modifiedMillis).isBefore(Instant.now().minus(AT_RISK));
  }
}
