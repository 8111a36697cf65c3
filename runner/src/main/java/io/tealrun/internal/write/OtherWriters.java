package io.tealrun.internal.write;

import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a table has rows that did not come from {@code changes}, and that a full refresh
 * therefore could not load again. The log is cleaned in time, so each commit of offsets notes the
 * answer so far.
 *
 * @param upTo the last version that has been looked at
 * @param last the latest version that gave it such rows, or else {@link #NONE} or {@link #UNKNOWN}
 * @param raced whether a rival committed first. Staged versions are then renumbered, so the rival's
 *     may be among those up to {@code upTo}.
 */
record OtherWriters(long upTo, long last, boolean raced) {
  private static final long NONE = -1;
  private static final long UNKNOWN = -2;

  /** Of a table that has no version yet. */
  static final OtherWriters AT_START = new OtherWriters(-1, NONE);

  private OtherWriters(long upTo, long last) {
    this(upTo, last, /* raced= */ false);
  }

  /** As the latest commit of offsets noted it. */
  static OtherWriters notedIn(TaskState offsets, Session duckdb) {
    String query = offsets.query().orElse(null);
    if (query == null) {
      return AT_START;
    }
    OtherWriters found =
        duckdb
            .list(
                "SELECT checked, other FROM ("
                    + query
                    + ") ORDER BY checked DESC NULLS LAST LIMIT 1",
                row -> new OtherWriters(row.getLong(1), row.getLong(2)))
            .get(0);
    // That commit is a follower's, so it counts as looked at unless a rival's came before it.
    long next = found.upTo() + 1;
    return offsets.version().equals(Optional.of(next))
        ? new OtherWriters(next, found.last())
        : new OtherWriters(found.upTo(), found.last(), /* raced= */ true);
  }

  static OtherWriters noneUpTo(long version) {
    return new OtherWriters(version, NONE);
  }

  /**
   * The answer for a later version. {@code followers} are the own names of the tasks that take
   * changes into it.
   */
  OtherWriters advancedTo(TableSnapshot base, Set<String> followers) {
    if (base.version() <= upTo) {
      return this;
    }
    long oldest = base.version() + 1;
    for (CommitInfo commit :
        (Iterable<CommitInfo>) History.inEffect(base, new CommitCache())::iterator) {
      if (commit.mayAddRows() && !followers.contains(Author.ownTaskOf(commit))) {
        return new OtherWriters(base.version(), commit.version());
      } else if (commit.isOverwrite()) {
        return noneUpTo(base.version());
      }
      oldest = commit.version();
      if (oldest <= upTo + 1 && !raced) {
        break;
      }
    }
    return new OtherWriters(base.version(), oldest <= upTo + 1 || last != NONE ? last : UNKNOWN);
  }

  /** Why the table may have such rows, if it may. */
  Optional<String> evidence() {
    if (last == UNKNOWN) {
      return Optional.of("its log no longer tells whether another writer has added rows");
    }
    return last == NONE
        ? Optional.empty()
        : Optional.of("version " + last + " is another writer's");
  }
}
