package io.tealrun.internal.delta;

import io.delta.kernel.utils.FileStatus;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.FolderMovedException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells whether a table's path still leads to the folder that a snapshot came from. A table may be
 * dropped, renamed or made anew at any time, so whatever writes to its log or deletes its files
 * asks here first.
 */
public final class FolderIdentity {
  private static final int SHORT_LOG = 100;

  private FolderIdentity() {}

  /** Two look-ups, unless the log is remote and so short that one listing is quicker. */
  static boolean isLatest(TableSnapshot snapshot) throws IOException {
    DeltaTable table = snapshot.table();
    if (table.isRemote() && snapshot.version() < SHORT_LOG && !snapshot.commitTag().isEmpty()) {
      String name = table.commitFile(snapshot.version()).name();
      List<Location.Entry> commits =
          table.log().listFrom(name).stream().filter(LogListing::isCommit).toList();
      return commits.size() == 1
          && commits.get(0).location().name().equals(name)
          && unquoted(commits.get(0).tag()).equals(unquoted(snapshot.commitTag()));
    }
    return table.commitFile(snapshot.version() + 1).status().isEmpty()
        && table
            .commitFile(snapshot.version())
            .status()
            .filter(file -> isCommitOf(snapshot, file))
            .isPresent();
  }

  /** Whether the log at the table's path has this very version. It takes one look-up, as a rule. */
  static boolean isInPlace(TableSnapshot snapshot) throws IOException {
    return isInPlace(snapshot, snapshot.table().commitFile(snapshot.version()).status());
  }

  private static boolean isInPlace(TableSnapshot snapshot, Optional<Location.Entry> file) {
    // A file can look different and be the same: a store may round its time in one kind of answer.
    return file.isPresent()
        && (isCommitOf(snapshot, file.get())
            || (file.get().size() == commitOf(snapshot).getSize()
                && snapshot.table().latest().filter(now -> continues(now, snapshot)).isPresent()));
  }

  /** For explaining another failure, so it never fails itself. */
  public static boolean isKnownToBeGone(TableSnapshot snapshot) {
    try {
      return !isInPlace(snapshot);
    } catch (IOException | TealrunException unknown) {
      return false;
    }
  }

  /** Whether the store shows that another file has taken the place of the snapshot's commit. */
  static boolean isReplacedByCopy(TableSnapshot snapshot) throws IOException {
    Location.Entry file = snapshot.table().commitFile(snapshot.version()).status().orElse(null);
    return file != null
        && (snapshot.table().isRemote() ? tagsDiffer(snapshot, file) : !isCommitOf(snapshot, file));
  }

  /** A copy of a table has its id, but not the property that moving it here has set. */
  private static boolean continues(TableSnapshot now, TableSnapshot earlier) {
    return now.id().equals(earlier.id())
        && FolderMove.lastMove(now).equals(FolderMove.lastMove(earlier));
  }

  /** Size and time alone can match by chance where a store counts in whole seconds. */
  private static boolean isCommitOf(TableSnapshot snapshot, Location.Entry file) {
    FileStatus then = commitOf(snapshot);
    return file.size() == then.getSize()
        && file.modified().toEpochMilli() == then.getModificationTime()
        && !tagsDiffer(snapshot, file);
  }

  private static FileStatus commitOf(TableSnapshot snapshot) {
    return snapshot.kernel().getLogSegment().getDeltaFileAtEndVersion();
  }

  private static boolean tagsDiffer(TableSnapshot snapshot, Location.Entry file) {
    String tag = snapshot.commitTag();
    return !tag.isEmpty() && !file.tag().isEmpty() && !unquoted(tag).equals(unquoted(file.tag()));
  }

  /** A header quotes a tag, and a listing may not. */
  private static String unquoted(String tag) {
    return tag.replace("\"", "");
  }

  /** What a file that is added to the snapshot's log depends on. */
  static Location.Precondition of(TableSnapshot snapshot) {
    return () -> {
      if (!isInPlace(snapshot)) {
        throw moved(snapshot.table());
      }
    };
  }

  /**
   * What a later commit depends on. A copy that has taken the table's place lacks the files written
   * since.
   */
  static Location.Precondition ofCommit(TableSnapshot base, Change change) {
    DeltaTable table = base.table();
    return () -> {
      Optional<Location.Entry> file = table.commitFile(base.version()).status();
      if (!isInPlace(base, file)) {
        throw moved(table);
      }
      // A local copy can keep the times of its files, whereas a remote one has other tags.
      if (!table.isRemote() || !isCommitOf(base, file.orElseThrow())) {
        Optional<String> missing = AddedFiles.firstMissing(table, change, base.version());
        // Where the version is taken, a rival may have vacuumed the file, and the commit will lose
        // its race.
        if (missing.isPresent() && table.commitFile(base.version() + 1).status().isEmpty()) {
          of(base).check(); // The table may have been dropped just now.
          throw new IOException(AddedFiles.whyMissing(missing.get()));
        }
      }
    };
  }

  /**
   * What a table's first commit depends on. Since its files were written, a rival may have made a
   * table of their folder and dropped it, or moved in a table whose log has lost its first commit.
   */
  static Location.Precondition ofNewTable(DeltaTable table, Change change) {
    Map<String, Set<String>> byFolder =
        Stream.concat(change.added().stream(), change.changeFiles().stream())
            .map(file -> DataFile.decoded(file.path()))
            .collect(
                Collectors.groupingBy(
                    path -> path.substring(0, path.lastIndexOf('/') + 1),
                    Collectors.mapping(
                        path -> path.substring(path.lastIndexOf('/') + 1), Collectors.toSet())));
    return () -> {
      table.log().checkCreateIsExclusive();
      if (table.logHasFiles()) {
        throw moved(table);
      }
      Parallel.forEach(
          byFolder.entrySet(),
          folder -> {
            List<Location.Entry> found = table.location().resolve(folder.getKey()).list();
            if (!found.stream()
                .map(entry -> entry.location().name())
                .collect(Collectors.toSet())
                .containsAll(folder.getValue())) {
              throw moved(table);
            }
          });
    };
  }

  /** Deletes files of the snapshot's table. Another table's may have the same names. */
  public static void delete(TableSnapshot snapshot, Collection<Location.Entry> files)
      throws IOException {
    Parallel.forEach(
        files,
        file -> {
          // The snapshot's own commit is never among them.
          of(snapshot).check();
          file.location().delete();
        });
  }

  static FolderMovedException moved(DeltaTable table) {
    return new FolderMovedException(
        table.name() + " has been dropped, renamed or made anew in the meantime");
  }
}
