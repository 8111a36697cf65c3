package io.tealrun.internal.files;

import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Statement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Learns from DuckDB's plan what a statement needs of its {@linkplain DeferredRead deferred reads}:
 * first the Hive folders, then the columns. Whatever the plan leaves in doubt is read.
 */
final class DeferredReads {
  private final Session session;
  private final List<DeferredRead> all = new ArrayList<>();

  DeferredReads(Session session) {
    this.session = session;
  }

  void add(DeferredRead read, String statement) throws IOException {

    if (read.hasFolders()) {
      read.chooseSample(statement);
    } else {
      read.chooseAll();
    }
    all.add(read);
  }

  /**
   * Drops the reads whose plans have been reset, which must precede any new plan for their call.
   */
  List<DeferredRead> dropForgotten() {
    all.removeIf(DeferredRead::isForgotten);
    return all;
  }

  /** Whether a statement might fail to bind only because some files have not been looked at. */
  boolean lackFiles() {
    return dropForgotten().stream().anyMatch(read -> !read.isSettled() && !read.hasAllFiles());
  }

  void chooseAllFiles() throws IOException {
    for (DeferredRead read : dropForgotten()) {
      read.chooseAll();
    }
  }

  /** For a statement whose plan cannot be known. */
  void settleWhole() throws IOException {
    chooseAllFiles();
    for (DeferredRead read : all) {
      read.use(column -> true);
      read.settle();
    }
  }

  /** Reads what this statement needs, beside what those that it runs within did. */
  void settleFor(Statement query, Collection<Statement> definitions, TableViews views)
      throws IOException {
    String statement = query.text();
    if (dropForgotten().isEmpty()) {
      return;
    } else if (plansDependOnRows()) {
      settleWhole();
      return;
    }
    views.prepareProbes(statement);
    all.forEach(read -> read.standIn(List.of()));
    for (DeferredRead read : all) {
      if (!read.hasAllFiles()) {
        chooseFolders(read, statement);
      }
      if (!read.hasAllFiles()
          && new OpenNames(query, definitions, new DuckParser(session)).exist(read::hasColumn)) {
        read.chooseAll();
      }
    }
    // The chosen files may have other columns than the sample had, and so give another plan.
    if (!all.stream().allMatch(read -> hasWhatIsRead(read, statement))) {
      chooseAllFiles();
    }
    Optional<FileScans> scans = FileScans.in(session, statement);
    if (scans.isEmpty()) {
      settleWhole();
      return;
    }
    for (DeferredRead read : all) {
      read.use(read.scansAmong(scans.get()).usedColumns());
      read.settle();
    }
  }

  /** With footers in its cache, DuckDB would see that the stand-ins are empty. */
  private boolean plansDependOnRows() {
    return session.setting("current_setting('parquet_metadata_cache')::VARCHAR").equals("true");
  }

  private void chooseFolders(DeferredRead read, String statement) throws IOException {
    Optional<FileScans> scans = scansOf(read, statement);
    int count = scans.map(found -> found.scans().size()).orElse(0);
    if (scans.isPresent() && count == 0 && read.isSettled()) {
      return;
    }
    // With no scan, as in DESCRIBE, there is no filter, and the columns are those of every file.
    OptionalInt reads =
        count == 0 ? OptionalInt.empty() : readsOf(read.folders(), read, scans.get(), statement);
    if (reads.isEmpty()) {
      read.chooseAll();
      return;
    }
    Set<List<String>> wanted =
        new HashSet<>(
            new FolderSearch(some -> readsOf(some, read, scans.get(), statement), count)
                .among(read.folders(), reads.getAsInt()));
    if (read.isSettled()) {
      wanted.addAll(read.chosenFolders());
    }
    if (!wanted.isEmpty()) {
      read.chooseFolders(wanted);
    }
    read.standIn(List.of());
  }

  private boolean hasWhatIsRead(DeferredRead read, String statement) {
    if (read.hasAllFiles()) {
      return true;
    }
    Set<List<String>> chosen = read.chosenFolders();
    List<List<String>> dropped =
        read.folders().stream().filter(folder -> !chosen.contains(folder)).toList();
    Optional<FileScans> scans = scansOf(read, statement);
    OptionalInt reads =
        scans.isEmpty() ? OptionalInt.empty() : readsOf(dropped, read, scans.get(), statement);
    read.standIn(List.of());
    return reads.equals(OptionalInt.of(0));
  }

  /** How many reads of these folders the statement makes, by what their stand-ins add. */
  private OptionalInt readsOf(
      List<List<String>> folders, DeferredRead read, FileScans before, String statement) {
    OptionalInt base = before.filesRead();
    if (base.isEmpty()) {
      return base;
    }
    read.standIn(folders);
    OptionalInt with =
        scansOf(read, statement)
            .filter(after -> after.scans().size() == before.scans().size())
            .map(FileScans::filesRead)
            .orElse(OptionalInt.empty());
    return with.isEmpty()
        ? with
        : OptionalInt.of((with.getAsInt() - base.getAsInt()) / DeferredRead.COPIES);
  }

  private Optional<FileScans> scansOf(DeferredRead read, String statement) {
    return FileScans.in(session, statement).map(read::scansAmong);
  }
}
