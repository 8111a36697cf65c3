package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of one write on their way to a commit. Closing deletes them unless they were kept, so a
 * failed write leaves nothing behind.
 */
final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  private record Written(
      Path path, long rows, long bytes, Map<String, Map<String, String>> columns) {}

  private final DeltaTable table;
  private final Path tableFolder;
  private final String id = UUID.randomUUID().toString();
  private final Path folder;
  private final List<DataFile> files = new ArrayList<>();
  private long rows;
  private boolean kept;

  Staging(DeltaTable table) {
    this.table = table;
    this.tableFolder = table.location().localPath().orElseThrow();
    this.folder = tableFolder.resolve("_staging-" + id);
  }

  /** Has DuckDB write a query whose columns are the table's physical ones. */
  void write(Session session, String query, TableDefinition definition) {
    try {
      LocalLocation.createFolders(tableFolder);
      Files.createDirectories(folder);
      String fieldIds =
          ParquetLayout.fieldIds(definition.schema()).map(ids -> ", FIELD_IDS " + ids).orElse("");
      String copy =
          "COPY ("
              + query
              + ") TO "
              + string(folder.toString())
              + " ("
              + ParquetLayout.COPY_OPTIONS
              + fieldIds
              + ", RETURN_STATS)";
      for (Written written : session.list(copy, Staging::written)) {
        if (written.rows() > 0) {
          refuseInfinity(written, definition);
          place(written, definition);
        }
      }
      LocalLocation.force(tableFolder);
    } catch (IOException e) {
      throw new TealrunException("Cannot write the files of table " + table.name() + ": " + e, e);
    }
  }

  @SuppressWarnings("unchecked") // The driver returns a MAP as a raw Map.
  private static Written written(ResultSet row) throws SQLException {
    return new Written(
        Path.of(row.getString("filename")),
        row.getLong("count"),
        row.getLong("file_size_bytes"),
        (Map<String, Map<String, String>>) row.getObject("column_statistics"));
  }

  /**
   * DuckDB stores an infinite date as a large number, which other engines would take at its word.
   */
  private static void refuseInfinity(Written written, TableDefinition definition) {
    for (Field field : definition.schema().fields()) {
      for (String path : temporalPaths(field.type(), identifier(field.physicalName())).toList()) {
        Map<String, String> column = written.columns().getOrDefault(path, Map.of());
        if ("-infinity".equals(column.get("min")) || "infinity".equals(column.get("max"))) {
          throw new TealrunException(
              "Column "
                  + field.name()
                  + " holds an infinite date or time, which Delta cannot store. Replace it with NULL or a real date.");
        }
      }
    }
  }

  private static Stream<String> temporalPaths(DeltaType type, String path) {
    if (type instanceof DeltaType.Struct struct) {
      return struct.fields().stream()
          .flatMap(
              field -> temporalPaths(field.type(), path + "." + identifier(field.physicalName())));
    } else if (type instanceof DeltaType.ArrayOf array) {
      return temporalPaths(array.element(), path + ".\"element\"");
    } else if (type instanceof DeltaType.MapOf map) {
      return Stream.concat(
          temporalPaths(map.key(), path + ".\"key\""),
          temporalPaths(map.value(), path + ".\"value\""));
    }
    return type == DeltaType.Primitive.STRING ? Stream.empty() : Stream.of(path);
  }

  private void place(Written written, TableDefinition definition) throws IOException {
    String name = String.format(Locale.ROOT, "part-%05d-%s.snappy.parquet", files.size(), id);
    files.add(
        DataFile.written(
            name,
            Map.of(),
            written.bytes(),
            FileStatistics.json(definition, written.rows(), written.columns())));
    rows += written.rows();
    LocalLocation.force(written.path());
    Files.move(written.path(), tableFolder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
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
        table.location().delete();
      }
    } catch (DirectoryNotEmptyException inUse) {
      // The table exists, or another writer is making it.
    } catch (IOException e) {
      LOG.warn("Cannot delete the files of a failed write to {}", table.name(), e);
    }
  }
}
