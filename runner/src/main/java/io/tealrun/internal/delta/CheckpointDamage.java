package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toSet;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Tells whether another engine has acted on a {@linkplain FaultyCheckpoints contradictory
 * checkpoint}, which hid some files from it. Only the user can say what the table should then hold,
 * and does so by restoring or overwriting it.
 *
 * @param version the contradictory checkpoint's
 * @param next that of the checkpoint after it; {@link Long#MAX_VALUE} if there is none
 * @param hidden the files that it hid
 */
record CheckpointDamage(TableSnapshot latest, long version, long next, List<DataFile> hidden) {
  /** Throws if there is damage that the user has not settled. */
  void check() throws IOException {
    DeltaTable table = latest.table();
    List<Long> misled = new ArrayList<>();
    for (CommitInfo commit : History.after(version, latest)) {
      boolean sawAllFiles = commit.version() > next || commit.engine().contains("tealrun");
      if (sawAllFiles && (commit.is(Operation.RESTORE) || commit.isOverwrite())) {
        if (commit.version() > next) {
          return;
        }
        break;
      } else if (!sawAllFiles && !commit.isBlindAppend() && commit.changesRows()) {
        misled.add(0, commit.version());
      }
    }
    Set<String> live = latest.files().stream().map(DataFile::path).collect(toSet());
    Set<String> changed = History.pathsChangedAfter(version, latest);
    for (DataFile file : hidden.stream().filter(file -> !changed.contains(file.path())).toList()) {
      if (file.locate(table.location()).status().isEmpty()) {
        throw damage(
            "has since vacuumed " + file.path(),
            "Load the table again in mode overwrite. Spark can still read its other rows.");
      } else if (!live.contains(file.path())) {
        throw damage("has since left " + file.path() + " out of its own checkpoint", howToSettle());
      }
    }
    if (!misled.isEmpty()) {
      throw damage("committed versions " + misled + " without regard to those rows", howToSettle());
    }
  }

  private String howToSettle() {
    return "Version %s has the restored rows. Restore the version that is right, which drops the changes after it, or the latest, %s, to go on from the table as tealrun reads it now. Then redo what is missing."
        .formatted(version, latest.version());
  }

  private TealrunException damage(String deed, String advice) {
    return new TealrunException(
        "an earlier tealrun's checkpoint at version %s hid restored rows from another engine, which %s. Nothing was changed. %s"
            .formatted(version, deed, advice));
  }
}
