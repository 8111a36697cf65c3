package io.tealrun.internal.scan;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.util.BoundedCache;
import io.tealrun.internal.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the schemas and row counts of data files from their footers, and caches them with their
 * {@linkplain Projection projections}. Threads may share it.
 */
public final class Footers {
  private static final int MAX_FILES = 200_000;
  private static final int MAX_DISTINCT_COLUMNS = 500_000;
  private static final int MAX_WRITTEN_COLUMNS = 50_000;
  private static final int MAX_PROJECTED_COLUMNS = 50_000;

  /** DuckDB returns a row for each column of each file, and has to hold them all to group them. */
  private static final int COLUMNS_IN_A_BATCH = 20_000;

  private final BoundedCache<String, ParquetNode> byFile = new BoundedCache<>(MAX_FILES);
  private final BoundedCache<String, Long> rowsByFile = new BoundedCache<>(MAX_FILES);
  private final BoundedCache<ParquetNode, ParquetNode> distinct =
      new BoundedCache<>(MAX_DISTINCT_COLUMNS);

  /** The columns that files were written from here. Those with the same have the same schema. */
  private final BoundedCache<String, Struct> writtenFrom = new BoundedCache<>(MAX_WRITTEN_COLUMNS);

  private final BoundedCache<Struct, ParquetNode> byColumns =
      new BoundedCache<>(MAX_DISTINCT_COLUMNS);

  private record Fit(TableDefinition table, ParquetNode footer) {}

  private final BoundedCache<Fit, Projection> projections =
      new BoundedCache<>(MAX_PROJECTED_COLUMNS);

  /** Spares the reading of footers that DuckDB has just written. */
  public void noteWritten(DeltaTable table, List<DataFile> files, Struct columns) {
    String folder = table.location().identity();
    files.forEach(file -> writtenFrom.put(key(folder, file), columns, columns.fields().size()));
  }

  /** The schema of each file, by its path. Files that are alike share one instance. */
  Map<String, ParquetNode> of(Session session, TableScan scan, List<LocalFile> files) {

    String folder = scan.table().location().identity();
    Map<String, ParquetNode> schemas = new HashMap<>();
    List<LocalFile> unread = new ArrayList<>();
    for (LocalFile file : files) {
      String key = key(folder, file.logged());
      ParquetNode schema =
          byFile.get(key).or(() -> writtenFrom.get(key).flatMap(byColumns::get)).orElse(null);
      if (schema == null) {
        unread.add(file);
      } else {
        schemas.put(file.path(), schema);
      }
    }
    int batchSize = Math.max(1, COLUMNS_IN_A_BATCH / scan.footerWeight());
    for (List<LocalFile> batch : Lists.batches(unread, batchSize)) {
      Map<String, ParquetNode> read = scan.table().reading(() -> read(session, batch));
      IdentityHashMap<ParquetNode, ParquetNode> shared = new IdentityHashMap<>();
      for (LocalFile file : batch) {
        ParquetNode schema =
            shared.computeIfAbsent(requireNonNull(read.get(file.path())), this::intern);
        String key = key(folder, file.logged());
        byFile.put(key, schema, 1);
        writtenFrom
            .get(key)
            .ifPresent(columns -> byColumns.put(columns, schema, columns.fields().size()));
        schemas.put(file.path(), schema);
      }
    }
    return schemas;
  }

  /** How a scan reads the files that have this footer, of which {@code sample} is one. */
  Projection projection(Session session, TableScan scan, ParquetNode footer, LocalFile sample) {
    var key = new Fit(scan.definition(), footer);
    Projection projection = projections.get(key).orElse(null);
    if (projection == null) {
      projection = scan.table().reading(() -> Projection.of(session, key.table(), footer, sample));
      if (!projection.usesZone()) {
        projections.put(key, projection, 1 + projection.values().size() + footer.children().size());
      }
    }
    return projection;
  }

  /** How many rows each file holds, deleted ones included. */
  List<Long> rowCounts(Session session, DeltaTable table, List<LocalFile> files) {
    String folder = table.location().identity();
    Map<String, Long> counts = new HashMap<>();
    for (LocalFile file : files) {
      rowsByFile.get(key(folder, file.logged())).ifPresent(rows -> counts.put(file.path(), rows));
    }
    List<String> unread =
        files.stream().map(LocalFile::path).filter(path -> !counts.containsKey(path)).toList();
    if (!unread.isEmpty()) {
      session
          .list(
              "SELECT file_name, num_rows FROM parquet_file_metadata("
                  + SqlLists.files(unread)
                  + ")",
              row -> Map.entry(row.getString(1), row.getLong(2)))
          .forEach(file -> counts.put(file.getKey(), file.getValue()));
      files.forEach(
          file ->
              rowsByFile.put(
                  key(folder, file.logged()), requireNonNull(counts.get(file.path())), 1));
    }
    return files.stream().map(file -> requireNonNull(counts.get(file.path()))).toList();
  }

  private static String key(String folder, DataFile file) {
    return folder + "/" + file.path() + "@" + file.modificationTime() + ":" + file.size();
  }

  private ParquetNode intern(ParquetNode schema) {
    ParquetNode first = distinct.get(schema).orElse(schema);
    distinct.put(first, first, first.children().size());
    return first;
  }

  private static Map<String, ParquetNode> read(Session session, List<LocalFile> files) {
    Map<String, ParquetNode> schemas =
        ParquetNode.read(session, files.stream().map(LocalFile::path).distinct().toList());
    Map<String, ParquetNode> doubtful = new HashMap<>();
    for (LocalFile file : files) {
      ParquetNode schema = requireNonNull(schemas.get(file.path()));
      if (FileCalendars.mayHoldOldDates(file.logged(), schema)) {
        doubtful.put(file.path(), schema);
      }
    }
    schemas.putAll(FileCalendars.read(session, doubtful));
    return schemas;
  }
}
