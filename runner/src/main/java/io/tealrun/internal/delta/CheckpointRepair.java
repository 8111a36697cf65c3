package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toSet;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;

/**
 * Replaces and supersedes a log's {@link FaultyCheckpoints}, so that other engines read it right.
 */
final class CheckpointRepair {
  private final TableSnapshot latest;
  private final DeltaTable table;
  private final LogListing listing;

  /** By version, each with the adds that it contradicts. */
  private final NavigableMap<Long, List<Action>> faulty;

  private interface Publishing {
    void publish(CheckpointWriter writer) throws IOException;
  }

  CheckpointRepair(TableSnapshot latest) throws IOException {
    this.latest = latest;
    this.table = latest.table();
    this.listing = new LogListing(latest);
    this.faulty = FaultyCheckpoints.in(table, listing);
  }

  /** Throws if it is too late for a repair. The checkpoints are then the only record of that. */
  void checkUndamaged() throws IOException {
    for (long version : contradictory()) {
      long next =
          listing.checkpointNames().stream()
              .mapToLong(LogListing::version)
              .filter(other -> other > version)
              .min()
              .orElse(Long.MAX_VALUE);
      List<DataFile> hidden = contradicted(version).stream().map(FileActions::dataFile).toList();
      new CheckpointDamage(latest, version, next, hidden).check();
    }
  }

  /**
   * Writes the contradictory checkpoints again in place, since time travel starts from them, and
   * tells whether there were any.
   */
  boolean replaceContradictory() throws IOException {
    List<Long> versions = contradictory();
    for (long version : versions) {
      write(TimeTravel.toVersion(latest, version), CheckpointWriter::replace);
      faulty.remove(version);
      table.forgetLog();
    }
    return !versions.isEmpty();
  }

  /** Gives the latest version a checkpoint that has all that the faulty ones dropped. */
  void supersede() throws IOException {
    write(latest, CheckpointWriter::create);
  }

  private List<Long> contradictory() {
    return faulty.keySet().stream().filter(version -> !contradicted(version).isEmpty()).toList();
  }

  private List<Action> contradicted(long version) {
    return faulty.getOrDefault(version, List.of());
  }

  /** Replays from before the faulty checkpoints, as far back as the commits reach. */
  private void write(TableSnapshot snapshot, Publishing publishing) throws IOException {
    long nearest = listing.checkpointAtOrBefore(snapshot.version());
    long start = nearest;
    while (faulty.containsKey(start)) {
      long earlier = listing.checkpointAtOrBefore(start - 1);
      if (!listing.hasCommits(earlier + 1, start)) {
        break;
      }
      start = earlier;
    }
    try {
      publishing.publish(writer(start, snapshot));
    } catch (TealrunException unreadableCommit) {
      // No reader of this version needs the older commits, so damage there must not stop it.
      publishing.publish(writer(nearest, snapshot));
    }
  }

  private CheckpointWriter writer(long start, TableSnapshot snapshot) {
    Set<Object> added = contradicted(start).stream().map(Action::key).collect(toSet());
    return new CheckpointWriter(
        snapshot,
        listing.replay(
            start,
            snapshot.version(),
            action -> action.type() == Action.Type.REMOVE && added.contains(action.key())));
  }
}
