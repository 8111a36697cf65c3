package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectorFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Transfers;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.write.ParquetCopy.Written;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the data files of one commit into the table's folder, and tracks them. Closing deletes
 * them unless {@link #keep} was called, so a failed write leaves nothing behind.
 */
final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  private final DeltaTable table;
  private final LakehouseSession session;
  private final String id = UUID.randomUUID().toString();
  private final StagingArea area;
  private final List<DataFile> files = new ArrayList<>();
  private final List<DataFile> changeFiles = new ArrayList<>();
  private final List<DataFile> withVectors = new ArrayList<>();

  private final List<DataFile> withdrawn = new ArrayList<>();

  /** Those that the area has placed, and that a commit may name. */
  private final Set<DataFile> notYetDurable = new LinkedHashSet<>();

  /** Every file that it has put in the table's folder. */
  private final List<DataFile> placed = new ArrayList<>();

  /** Those that may have been made for this write. Innermost first, the order to delete them in. */
  private final Set<String> folders = new TreeSet<>(Comparator.reverseOrder());

  private @Nullable ClusterFolder clusterFolder;
  private boolean kept;

  Staging(DeltaTable table, LakehouseSession session, Transfers transfers) {
    this.table = table;
    this.session = session;
    this.area = StagingArea.of(table, session, transfers, id);
  }

  /**
   * Has DuckDB write a query whose columns are the table's physical ones, with the rows of each
   * partition sorted. Calls add up.
   */
  void write(String query, TableDefinition definition, FileLayout layout) {
    files.addAll(write(query, definition, layout, "", "part"));
  }

  /** As {@link #write}, for rows of the change data feed. */
  void writeChangeFeed(String query, TableDefinition definition) {
    changeFiles.addAll(
        write(
            query,
            definition,
            FileLayout.sortedBy(List.of()).hiding(List.of(Change.CHANGE_TYPE)),
            Change.FEED_FOLDER + "/",
            "cdc"));
  }

  /** The place for a cluster to write, which is cleared when this closes. */
  ClusterFolder clusterFolder() {
    if (clusterFolder == null) {
      clusterFolder = new ClusterFolder(table);
      folders.add("");
    }
    return clusterFolder;
  }

  /** Takes in the files that a cluster has written, as if {@link #write} had. */
  void adopt(List<DataFile> written) {
    try {
      for (DataFile file : clusterFolder().adopt(written)) {
        noteFoldersOf(DataFile.decoded(file.path()));
        placed.add(file);
        files.add(file);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private void noteFoldersOf(String path) {
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
  }

  /** Writes the deletion vectors of some of the table's files. Call it once at most. */
  void writeVectors(Map<DataFile, RoaringBitmap> deleted) {
    var vectors = new DeletionVectorFile(UUID.fromString(id));
    deleted.forEach((file, positions) -> withVectors.add(vectors.add(file, positions)));
    try {
      Path local = Files.write(area.newWorkFolder().resolve(vectors.name()), vectors.content());
      DataFile file = DataFile.written(vectors.name(), Map.of(), Files.size(local), "{}");
      placed.add(file);
      place(Map.of(local, file));
      area.clearWork();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private List<DataFile> write(
      String query, TableDefinition definition, FileLayout layout, String root, String kind) {
    WriteRules.checkFileFormat(table.name(), definition);
    boolean materialized =
        !definition.partitionColumns().isEmpty()
            && table.latest().filter(WriteRules::materializesPartitions).isPresent();
    Struct stored = materialized ? definition.schema() : definition.dataSchema();
    VoidColumns.checkWritable(stored);
    var columns =
        new Struct(
            Stream.concat(VoidColumns.omit(stored).fields().stream(), layout.hidden().stream())
                .toList());
    var copy = new ParquetCopy(definition, columns, layout);
    folders.add("");
    try {
      List<DataFile> added =
          place(
              copy.run(session.duckdb(), query, area.newWorkFolder()),
              root,
              kind,
              ParquetLayout.codec(definition));
      area.clearWork();
      session.noteWritten(table, added, columns);
      return added;
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private TealrunException cannotWrite(IOException cause) {
    return Failures.ofIo("Cannot write the files of table " + table.name() + ": " + cause, cause);
  }

  private List<DataFile> place(List<Written> written, String root, String kind, String codec)
      throws IOException {
    Map<Path, DataFile> targets = new LinkedHashMap<>();
    for (Written file : written) {
      String wanted =
          root
              + (file.partitionValues().isEmpty()
                  ? ""
                  : PartitionFolder.of(file.partitionValues()));
      String folder = wanted.isEmpty() ? "" : area.partitionFolder(wanted);
      noteFoldersOf(folder);
      String name =
          folder
              + String.format(Locale.ROOT, "%s-%05d-%s.%s.parquet", kind, placed.size(), id, codec);
      DataFile added = DataFile.written(name, file.partitionValues(), file.bytes(), file.stats());
      placed.add(added);
      targets.put(file.path(), added);
    }
    place(targets);
    return List.copyOf(targets.values());
  }

  private void place(Map<Path, DataFile> targets) throws IOException {
    area.place(targets);
    notYetDurable.addAll(targets.values());
  }

  /**
   * Waits until the files that a commit will name are on disk. Withdrawn ones are not waited for.
   */
  void makeDurable() {
    try {
      area.makeDurable(notYetDurable);
      notYetDurable.clear();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** Leaves the data files so far out of the commit. They can be read until it is closed. */
  void withdraw() {
    withdrawn.addAll(files);
    files.forEach(notYetDurable::remove);
    files.clear();
  }

  /** The new data files. */
  List<DataFile> files() {
    return List.copyOf(files);
  }

  /** The table's earlier files that have a new deletion vector. */
  List<DataFile> withVectors() {
    return List.copyOf(withVectors);
  }

  /** All that a commit has an add action for. */
  List<DataFile> added() {
    return Stream.concat(withVectors.stream(), files.stream()).toList();
  }

  List<DataFile> changeFiles() {
    return List.copyOf(changeFiles);
  }

  /** A commit names the files, or may do. */
  void keep() {
    kept = true;
  }

  /** Deletes the files after all, since their commit will never be published. */
  void discard() {
    kept = false;
    close();
  }

  @Override
  public void close() {
    // An interrupt would stop the deleting too.
    Interrupts.runCleared(this::cleanUp);
  }

  private void cleanUp() {
    if (clusterFolder != null) {
      clusterFolder.close();
      clusterFolder = null;
    }
    try {
      area.clearWork();
      Parallel.forEach(kept ? withdrawn : placed, file -> file.locate(table.location()).delete());
      if (!kept) {
        folders.forEach(this::deleteIfEmpty);
      }
    } catch (IOException | TealrunException e) {
      LOG.warn("Cannot delete the files of a failed write to {}", table.name(), e);
    }
  }

  private void deleteIfEmpty(String folder) {
    Location location = folder.isEmpty() ? table.location() : table.location().resolve(folder);
    try {
      // Deleting a link or a shortcut would succeed whatever it holds.
      if (!location.isLink()
          && (!table.isRemote() || (!placed.isEmpty() && location.list().isEmpty()))) {
        location.delete();
      }
    } catch (IOException inUse) {
      LOG.debug("{} holds committed files, or another writer's", location.url(), inUse);
    }
  }
}
