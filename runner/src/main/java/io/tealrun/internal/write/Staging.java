package io.tealrun.internal.write;

import static java.util.Objects.requireNonNull;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Overlapped;
import io.tealrun.internal.write.ParquetCopy.Written;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
 * The files of one write on their way to a commit. Closing deletes them unless they were kept, so a
 * failed write leaves nothing behind.
 */
final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  private final DeltaTable table;
  private final Path tableFolder;
  private final String id = UUID.randomUUID().toString();
  private final Path folder;
  private final List<DataFile> files = new ArrayList<>();

  /** Innermost first, which is the order to delete them in. */
  private final Set<Path> partitionFolders = new TreeSet<>(Comparator.reverseOrder());

  private long rows;
  private boolean kept;

  Staging(DeltaTable table) {
    this.table = table;
    this.tableFolder = table.location().localPath().orElseThrow();
    this.folder = tableFolder.resolve("_staging-" + id);
  }

  /** Has DuckDB write a query whose columns are the table's physical ones. Calls add up. */
  void write(Session session, String query, TableDefinition definition) {
    write(session, query, definition, List.of());
  }

  /** The same, with the rows of each partition sorted. */
  void write(Session session, String query, TableDefinition definition, List<Field> sortBy) {
    WriteRules.checkFileFormat(table.name(), definition);
    boolean materialized =
        !definition.partitionColumns().isEmpty()
            && table.latest().filter(WriteRules::materializesPartitions).isPresent();
    var copy =
        new ParquetCopy(
            definition, materialized ? definition.schema() : definition.dataSchema(), sortBy);
    try {
      LocalLocation.createFolders(tableFolder);
      Files.createDirectories(folder);
      place(copy.run(session, query, folder), ParquetLayout.codec(definition));
      LocalLocation.deleteTree(folder);
    } catch (IOException e) {
      throw new TealrunException("Cannot write the files of table " + table.name() + ": " + e, e);
    }
  }

  private void place(List<Written> written, String codec) throws IOException {
    Map<Path, Path> moves = new LinkedHashMap<>();
    for (Written file : written) {
      String name =
          createPartitionFolder(file)
              + String.format(Locale.ROOT, "part-%05d-%s.%s.parquet", files.size(), id, codec);
      files.add(DataFile.written(name, file.partitionValues(), file.bytes(), file.stats()));
      rows += file.rows();
      moves.put(file.path(), tableFolder.resolve(name));
    }
    Overlapped.forEach(moves.entrySet(), move -> move(move.getKey(), move.getValue()));
    Overlapped.forEach(partitionFolders, LocalLocation::force);
    LocalLocation.force(tableFolder);
  }

  /**
   * The folder as the disk spells it. Where names ignore case, {@code p=a} may be {@code p=A}
   * already, and a vacuum compares the log's paths with those it lists.
   */
  private String createPartitionFolder(Written file) throws IOException {
    String wanted = PartitionFolder.of(file.partitionValues());
    if (wanted.isEmpty()) {
      return "";
    }
    Path made =
        Files.createDirectories(tableFolder.resolve(wanted)).toRealPath(LinkOption.NOFOLLOW_LINKS);
    var spelled = new StringBuilder();
    for (Path name :
        made.subpath(made.getNameCount() - Path.of(wanted).getNameCount(), made.getNameCount())) {
      partitionFolders.add(tableFolder.resolve(spelled.append(name).append('/').toString()));
    }
    return spelled.toString();
  }

  private static void move(Path from, Path to) throws IOException {
    LocalLocation.force(from);
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException folderRemovedAsEmpty) {
      LocalLocation.createFolders(requireNonNull(to.getParent()));
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  List<DataFile> files() {
    return List.copyOf(files);
  }

  long rows() {
    return rows;
  }

  long bytes() {
    return files.stream().mapToLong(DataFile::size).sum();
  }

  /** A commit names the files, or may do. */
  void keep() {
    kept = true;
  }

  @Override
  public void close() {
    try {
      LocalLocation.deleteTree(folder);
      if (!kept) {
        for (DataFile file : files) {
          file.locate(table.location()).delete();
        }
        for (Path partition : partitionFolders) {
          deleteIfEmpty(partition);
        }
        deleteIfEmpty(tableFolder);
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete the files of a failed write to {}", table.name(), e);
    }
  }

  private static void deleteIfEmpty(Path folder) throws IOException {
    try {
      Files.deleteIfExists(folder);
    } catch (DirectoryNotEmptyException inUse) {
      // It holds committed files, or another writer's.
    }
  }
}
