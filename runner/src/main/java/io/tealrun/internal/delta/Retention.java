package io.tealrun.internal.delta;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.Metadata;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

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
  static void checkNotAbandoned(DeltaTable table, Optional<TableSnapshot> base, Change change) {
    if (change.note().operation() != Operation.RESTORE
        && lastWritten(table, base, change).filter(Retention::atRisk).isPresent()) {
      throw new TealrunException(
          "Cannot write table "
              + table.name()
              + ". Its files were written over "
              + AT_RISK.toHours()
              + " hours ago, so a vacuum may be removing them. Nothing was committed. Run it again.");
    }
  }

  /** When the newest of a change's own files was written, if it has any. */
  private static Optional<Long> lastWritten(
      DeltaTable table, Optional<TableSnapshot> base, Change change) {
    // A file with a deletion vector is an old one, which is added anew. Only its vector is new.
    return Stream.concat(change.added().stream(), change.changeFiles().stream())
        .filter(file -> file.deletionVector().isEmpty())
        .map(DataFile::modificationTime)
        .max(Long::compare)
        .or(
            () ->
                change.added().stream()
                    .findFirst()
                    .flatMap(DataFile::deletionVector)
                    .flatMap(DeletionVectorFile::path)
                    .flatMap(path -> writtenAt(table, base, DataFile.decoded(path))));
  }

  /** Empty if the vector has gone with its table, for which the commit will lose its race. */
  private static Optional<Long> writtenAt(
      DeltaTable table, Optional<TableSnapshot> base, String vector) {
    Optional<Location.Entry> file = table.reading(() -> table.location().resolve(vector).status());
    if (file.isEmpty() && base.filter(FolderIdentity::isKnownToBeGone).isEmpty()) {
      throw AddedFiles.missingFailure(table, vector);
    }
    return file.map(found -> found.modified().toEpochMilli());
  }

  private static boolean atRisk(long modifiedMillis) {
    return Instant.ofEpochMilli(modifiedMillis).isBefore(Instant.now().minus(AT_RISK));
  }
}
