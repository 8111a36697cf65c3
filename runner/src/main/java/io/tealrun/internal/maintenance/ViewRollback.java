package io.tealrun.internal.maintenance;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.ViewLog;
import io.tealrun.internal.write.Author;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Puts one stored view back as it was before a run.
 *
 * @param latest the number of the version that was checked, and that the change has to follow
 * @param before the version to go back to, which is -1 if there was none
 * @param view what that version held
 */
public record ViewRollback(ViewLog log, long latest, long before, Optional<StoredView> view) {
  /** Empty if there is nothing to do. Throws if others have changed the view too. */
  public static Optional<ViewRollback> of(ViewLog log, String run, String undo) {
    ViewLog.Version latest = log.latest().orElse(null);
    if (latest == null) {
      return Optional.empty();
    }
    Timeline timeline = Timeline.of(log, latest);
    OptionalLong found = timeline.before(run);
    if (found.isEmpty() || timeline.isTakenBack(run, undo)) {
      return Optional.empty();
    }
    long before = found.getAsLong();
    Optional<StoredView> view =
        before == Timeline.ABSENT ? Optional.empty() : log.at(before).view();
    if (view.equals(latest.view())) {
      return Optional.empty();
    }
    timeline.checkOnlyWriter(run, before, "view " + log.name());
    return Optional.of(new ViewRollback(log, latest.number(), before, view));
  }

  public void commit(Author author) {
    Map<String, String> notes =
        author.noting(Map.of(Timeline.RESTORED, String.valueOf(before))).notes();
    if (!log.append(new ViewLog.Version(latest + 1, view, notes))) {
      throw new ConcurrentWriteException(
          "Another writer has just changed view " + log.name() + ".");
    }
  }
}
