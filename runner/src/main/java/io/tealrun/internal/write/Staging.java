package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Transfers;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.write.ParquetCopy.Written;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the data files of one commit into the table's folder, and tracks them. Closing deletes
 * them unless {@link #keep} was called, so a failed write leaves nothing behind.
 */
final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  private final DeltaTable table;
  private final Session session;
  private final String id = UUID.randomUUID().toString();
  private final StagingArea area;
  private final List<DataFile> files = new ArrayList<>();

  /** Those that may have been made for this write. Innermost first, the order to delete them in. */
  private final Set<String> folders = new TreeSet<>(Comparator.reverseOrder());

  private boolean kept;

  Staging(DeltaTable table, LakehouseSession session, Transfers transfers) {
    this.table = table;
    this.session = session.duckdb();
    this.area = StagingArea.of(table, session, transfers, id);
  }

  /**
   * Has DuckDB write a query whose columns are the table's physical ones, with the rows of each
   * partition sorted. Calls add up.
   */
  void write(String query, TableDefinition definition, List<Field> sortBy) {
    WriteRules.checkFileFormat(table.name(), definition);
    boolean materialized =
        !definition.partitionColumns().isEmpty()
            && table.latest().filter(WriteRules::materializesPartitions).isPresent();
    Struct stored = materialized ? definition.schema() : definition.dataSchema();
    VoidColumns.checkWritable(stored);
    var copy = new ParquetCopy(definition, VoidColumns.omit(stored), sortBy);
    folders.add("");
    try {
      place(copy.run(session, query, area.newWorkFolder()), ParquetLayout.codec(definition));
      area.clearWork();
    } catch (IOException e) {
      throw new TealrunException("Cannot write the files of table " + table.name() + ": " + e, e);
    }
  }

  private void place(List<Written> written, String codec) throws IOException {
    Map<Path, DataFile> placed = new LinkedHashMap<>();
    for (Written file : written) {
      String folder =
          file.partitionValues().isEmpty()
              ? ""
              : area.partitionFolder(PartitionFolder.of(file.partitionValues()));
      for (int slash = folder.indexOf('/'); slash >= 0; slash = folder.indexOf('/', slash + 1)) {
        folders.add(folder.substring(0, slash));
      }
      String name =
          folder + String.format(Locale.ROOT, "part-%05d-%s.%s.parquet", files.size(), id, codec);
      DataFile added = DataFile.written(name, file.partitionValues(), file.bytes(), file.stats());
      files.add(added);
      placed.put(file.path(), added);
    }
    area.place(placed);
  }

  List<DataFile> files() {
    return List.copyOf(files);
  }

  /** A commit names the files, or may do. */
  void keep() {
    kept = true;
  }

  @Override
  public void close() {
    // An interrupt would stop the deleting too.
    Interrupts.runCleared(this::cleanUp);
  }

  private void cleanUp() {
    try {
      area.clearWork();
      if (!kept) {
        Parallel.forEach(files, file -> file.locate(table.location()).delete());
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
          && (!table.isRemote() || (!files.isEmpty() && location.list().isEmpty()))) {
        location.delete();
      }
    } catch (IOException inUse) {
      LOG.debug("{} holds committed files, or another writer's", location.url(), inUse);
    }
  }
}
