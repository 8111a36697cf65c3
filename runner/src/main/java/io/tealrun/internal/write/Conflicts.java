package io.tealrun.internal.write;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.ConcurrentChanges;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderIdentity;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.scan.ScanFilter;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Judges whether other writers' commits could have changed what a transaction has read of its
 * table.
 */
final class Conflicts {
  private final TableName name;
  private final DeltaTable table;
  private final LakehouseSession session;
  private final Author author;
  private boolean dependsOnAllRows;

  Conflicts(TableName name, DeltaTable table, LakehouseSession session, Author author) {
    this.name = name;
    this.table = table;
    this.session = session;
    this.author = author;
  }

  /** Makes any rival's change of rows a conflict. */
  void dependOnAllRows() {
    dependsOnAllRows = true;
  }

  /**
   * The values that it uses. The author's come first, since one that hears of its own stale read
   * may start again.
   */
  private Set<ReadSet> inherited() {
    Set<ReadSet> all = new LinkedHashSet<>(author.reads().stream().toList());
    all.addAll(session.snapshots().inherited());
    return all;
  }

  /** The rows of the table that its work rests on, by its own reads and by inherited ones. */
  ScanFilter rowsUsed() {
    return rowsRead().or(rowsInherited());
  }

  /** The rows that its own SQL could have used, unless it depends on them all. */
  private ScanFilter rowsRead() {
    if (dependsOnAllRows || session.snapshots().hasReadByPath(name)) {
      return ScanFilter.ALL;
    }
    return session.snapshots().hasRead(name)
        ? session.scanFilter(table).orElse(ScanFilter.ALL)
        : ScanFilter.NONE;
  }

  /** The rows that the values which it uses may rest on. */
  private ScanFilter rowsInherited() {
    return inherited().stream()
        .map(reads -> reads.rowsUsed(table.location().url()))
        .reduce(ScanFilter.NONE, ScanFilter::or);
  }

  /** Whether any commit between two versions has added or removed rows that it read. */
  boolean changedRowsRead(TableSnapshot from, TableSnapshot latest) {
    ScanFilter rows = rowsRead();
    return !rows.equals(ScanFilter.NONE) && changed(rows, from, latest, version -> true);
  }

  /** Throws if a value that it uses was read from rows that are no longer those of a version. */
  void checkInheritedReads(TableSnapshot now) {
    for (ReadSet reads : inherited()) {
      Long seen = reads.versions().get(table.location().url());
      if (seen != null && isStale(reads, seen, now)) {
        throw new StaleReadException(table.name(), reads);
      }
    }
  }

  /** Whether a rival's commit since {@code seen} could have changed the rows that were used. */
  private boolean isStale(ReadSet reads, long seen, TableSnapshot now) {
    if (reads.sawOtherThan(table.location().url(), now.id())) {
      return !hasPutInPlace(now);
    }
    List<CommitInfo> commits = History.after(seen, now);
    Set<Long> rivals = new HashSet<>();
    for (CommitInfo commit : commits) {
      if (commit.changesRows() && !author.made(commit)) {
        rivals.add(commit.version());
      }
    }
    ScanFilter used = reads.rowsUsed(table.location().url());
    if (commits.size() != now.version() - seen) {
      return true;
    } else if (rivals.isEmpty()) {
      return false;
    } else if (seen == ReadSet.ABSENT || used.equals(ScanFilter.ALL)) {
      return true;
    }
    TableSnapshot then = TimeTravel.toVersion(now, seen);
    return !now.acceptsFilesOf(then) || changed(used, then, now, rivals::contains);
  }

  /** Whether the author gave the table its name, and no rival has changed it since. */
  private boolean hasPutInPlace(TableSnapshot now) {
    return History.newestFirst(now, new CommitCache())
        .takeWhile(commit -> author.made(commit) || !(commit.changesRows() || isArrival(commit)))
        .anyMatch(Conflicts::isArrival);
  }

  private static boolean isArrival(CommitInfo commit) {
    return commit.version() == 0
        || commit.is(Operation.RENAME_TABLE)
        || commit.is(Operation.UNDROP_TABLE);
  }

  /** Whether the commits that count have changed such rows, or the log no longer tells. */
  private boolean changed(
      ScanFilter rows, TableSnapshot from, TableSnapshot latest, LongPredicate counts) {
    return ConcurrentChanges.between(from, latest, counts)
        .map(files -> !rows.select(session.duckdb(), latest.definition(), files).isEmpty())
        .orElse(true);
  }

  /** Whether a snapshot's files may be gone, since its table was dropped, renamed or erased. */
  static boolean isSweptAway(TableSnapshot base) {
    return FolderIdentity.isKnownToBeGone(base) || LogCut.isKnownToHaveBegunAfter(base);
  }
}
