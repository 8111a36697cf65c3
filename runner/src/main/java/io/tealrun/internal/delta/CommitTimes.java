package io.tealrun.internal.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Json;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.function.Predicate;

/**
 * When each commit that the log still holds was made, as time travel sees it: at its in-commit
 * timestamp, or else at its file's time, moved on if need be to follow the commit before.
 */
public final class CommitTimes {
  private final TableSnapshot latest;
  private final NavigableMap<Long, Instant> ofFiles;
  private final long firstInCommit;

  /** Lists the log. */
  public CommitTimes(TableSnapshot latest) {
    this.latest = latest;
    this.ofFiles = LogListing.commitTimes(latest.table());
    long millis = Long.MIN_VALUE;
    for (var commit : ofFiles.entrySet()) {
      millis = Math.max(millis + 1, commit.getValue().toEpochMilli());
      commit.setValue(Instant.ofEpochMilli(millis));
    }
    TableDefinition definition = latest.definition();
    firstInCommit =
        definition.enables("delta.enableInCommitTimestamps")
            ? Long.parseLong(
                definition
                    .properties()
                    .getOrDefault("delta.inCommitTimestampEnablementVersion", "0"))
            : Long.MAX_VALUE;
  }

  TableSnapshot latest() {
    return latest;
  }

  /** The first version made at or after a time; one more than the latest if there is none. */
  public long firstFrom(Instant time) {
    return firstThat(made -> !made.isBefore(time), time);
  }

  /** The last version made at or before a time; -1 if there is none. */
  public long lastUntil(Instant time) {
    return firstThat(made -> made.isAfter(time), time) - 1;
  }

  private long firstThat(Predicate<Instant> isLate, Instant time) {
    long low = oldest();
    long high = latest.version() + 1;
    // In a copied log, the files' times are later than the in-commit timestamps that follow them.
    if (low < firstInCommit && firstInCommit < high) {
      if (of(firstInCommit).isAfter(time)) {
        high = firstInCommit;
      } else {
        low = firstInCommit;
      }
    }
    if (low > 0 && of(low).isAfter(time)) {
      throw gone("what happened at " + time);
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (isLate.test(of(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  Instant of(long version) {
    require(version);
    return version < firstInCommit
        ? of(version, Json.object())
        : of(
            version,
            latest.table().reading(() -> LoggedCommit.read(latest.table(), version)).info());
  }

  /** {@code info} is the commit's commitInfo action. */
  Instant of(long version, JsonNode info) {
    JsonNode own = info.path("inCommitTimestamp");
    return version >= firstInCommit && own.isNumber()
        ? Instant.ofEpochMilli(own.asLong())
        : requireNonNull(ofFiles.get(version));
  }

  /** Throws unless the log holds that commit. */
  void require(long version) {
    if (!ofFiles.containsKey(version)) {
      throw gone("version " + version);
    }
  }

  /** The version from which no commit is missing. */
  private long oldest() {
    long version = latest.version();
    while (ofFiles.containsKey(version - 1)) {
      version--;
    }
    return version;
  }

  private TealrunException gone(String what) {
    return new TealrunException(
        "The log of table %s no longer holds %s. Its commits start at version %s."
            .formatted(latest.table().name(), what, oldest()));
  }
}
