package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB write a query, whose columns are a table's physical ones, as Parquet files in one
 * folder.
 *
 * @param stored the columns that go into the files
 */
record ParquetCopy(TableDefinition definition, Struct stored, FileLayout layout) {
  private static final String KEY = "tealrun__partition_";

  /** A file that holds rows, with what the log needs to say of it. */
  record Written(
      Path path,
      long rows,
      long bytes,
      Map<String, @Nullable String> partitionValues,
      String stats) {}

  List<Written> run(Session session, String query, Path folder) throws IOException {
    try {
      return inOneGo(session, query, folder);
    } catch (DuckException e) {
      if (!e.isOutOfMemory()
          || (layout.sortBy().isEmpty() && definition.partitionColumns().isEmpty())) {
        throw e;
      }
      return new SlicedCopy(this, session, query, folder).run();
    }
  }

  List<Written> inOneGo(Session session, String query, Path folder) {
    return !layout.sortBy().isEmpty() && definition.partitionColumns().isEmpty() && canBeCutUp()
        ? inOrder(session, query, folder)
        : inFiles(session, query, folder);
  }

  /** Whether a file of these columns reads back as it was written, with its rows' numbers. */
  private boolean canBeCutUp() {
    return stored.leaves().noneMatch(DeltaType.Primitive.VARIANT::equals)
        && stored.fields().stream()
            .noneMatch(column -> column.physicalName().equalsIgnoreCase("file_row_number"));
  }

  /**
   * DuckDB writes sorted rows nearly twice as fast to one file as to a set. If that turns out
   * large, cutting it up costs what was gained.
   */
  private List<Written> inOrder(Session session, String query, Path folder) {
    List<String> options = List.of("PRESERVE_ORDER true");
    String order =
        layout.sortBy().stream()
            .map(key -> sortKey(key) + " ASC NULLS LAST")
            .collect(joining(", "));
    List<Written> whole =
        copy(session, "FROM (" + query + ") ORDER BY " + order, folder.resolve("sorted"), options);
    long parts =
        whole.isEmpty() ? 0 : Math.round((double) whole.get(0).bytes() / ParquetLayout.FILE_BYTES);
    if (parts <= 1) {
      return whole;
    }
    long rows = (whole.get(0).rows() + parts - 1) / parts;
    List<Written> files = new ArrayList<>();
    for (long part = 0; part < parts; part++) {
      String range =
          "FROM %s WHERE file_row_number >= %s AND file_row_number < %s"
              .formatted(scan(whole.get(0).path()), part * rows, (part + 1) * rows);
      files.addAll(copy(session, range, folder.resolve("sorted-" + part), options));
    }
    return files;
  }

  static String scan(Path file) {
    return "read_parquet([{'filename': %s}], hive_partitioning = false, binary_as_string = false)"
        .formatted(string(file.toString()));
  }

  private List<Written> inFiles(Session session, String query, Path folder) {
    List<Field> sortBy = layout.sortBy();
    List<String> options = new ArrayList<>(List.of(ParquetLayout.MANY_FILES));
    if (!sortBy.isEmpty()) {
      // An ORDER BY in the query would be lost between the threads that write.
      options.add(
          "ORDER_BY (" + sortBy.stream().map(ParquetCopy::sortKey).collect(joining(", ")) + ")");
    }
    String rows = query;
    List<Field> partitions = definition.partitionFields();
    if (!partitions.isEmpty() || !sortBy.isEmpty()) {
      // Each flush is sorted and written on its own, so several would mix the order and multiply
      // the files. A single one spills to disk when it has to.
      session.tune("partitioned_write_flush_threshold", String.valueOf(Long.MAX_VALUE));
    } else if (ParquetLayout.fillsAFileForEachThread(session, layout.copiedBytes())) {
      // Row groups that have lost a few rows leave each thread with one that is nearly full, and
      // DuckDB would write those one after the other into a shared file.
      options.add("PER_THREAD_OUTPUT");
    }
    if (!partitions.isEmpty()) {
      List<String> keys = IntStream.range(0, partitions.size()).mapToObj(i -> KEY + i).toList();
      rows =
          "FROM ("
              + query
              + ") SELECT "
              + names(stored.fields())
              + IntStream.range(0, keys.size())
                  .mapToObj(
                      i -> ", " + PartitionValues.key(partitions.get(i)) + " AS " + keys.get(i))
                  .collect(joining());
      options.add(
          "PARTITION_BY ("
              + String.join(", ", keys)
              + "), HIVE_FILE_PATTERN false, FILENAME_PATTERN '{uuid}'");
    }
    return copy(session, rows, folder, options);
  }

  private List<Written> copy(Session session, String rows, Path target, List<String> more) {
    List<String> options =
        new ArrayList<>(
            List.of(
                ParquetLayout.oneFile(session, definition, layout.expectedRows()), "RETURN_STATS"));
    options.addAll(more);
    List<String> fieldIds = ParquetLayout.fieldIds(stored);
    if (!fieldIds.isEmpty()) {
      options.add("FIELD_IDS {" + String.join(", ", fieldIds) + "}");
    }
    Variants.unshredded(stored).ifPresent(options::add);
    List<Field> partitions = definition.partitionFields();
    var statistics = new FileStatistics(definition);
    return session
        .list(
            "COPY ("
                + rows
                + ") TO "
                + string(target.toString())
                + " ("
                + String.join(", ", options)
                + ")",
            row -> written(row, partitions, statistics))
        .stream()
        .filter(file -> file.rows() > 0)
        .toList();
  }

  /** A struct that is given with one field stands for that field. */
  private static String sortKey(Field column) {
    return identifier(column.physicalName())
        + (column.type() instanceof Struct struct && struct.fields().size() == 1
            ? "." + sortKey(struct.fields().get(0))
            : "");
  }

  private static String names(List<Field> columns) {
    return columns.stream().map(field -> identifier(field.physicalName())).collect(joining(", "));
  }

  @SuppressWarnings("unchecked") // The driver returns a MAP as a raw Map.
  private Written written(ResultSet row, List<Field> partitions, FileStatistics statistics)
      throws SQLException {
    var columns = (Map<String, Map<String, String>>) row.getObject("column_statistics");
    var keys = (Map<String, @Nullable String>) row.getObject("partition_keys");
    refuseInfinity(columns);
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      Field column = partitions.get(i);
      String key = keys.get(KEY + i);
      values.put(
          column.physicalName(), key == null ? null : PartitionValues.serialize(column, key));
    }
    long rows = row.getLong("count");
    return new Written(
        Path.of(row.getString("filename")),
        rows,
        row.getLong("file_size_bytes"),
        values,
        statistics.json(rows, columns));
  }

  /**
   * DuckDB stores an infinite date as a large number, which other engines would take at its word.
   */
  private void refuseInfinity(Map<String, Map<String, String>> columns) {
    for (Field field : stored.fields()) {
      if (holdsInfinity(field, "", columns)) {
        throw new TealrunException(
            "Column "
                + field.name()
                + " holds an infinite date or time, which Delta cannot store. Replace it with NULL or a real date.");
      }
    }
  }

  private static boolean holdsInfinity(
      Field field, String prefix, Map<String, Map<String, String>> columns) {
    String path = prefix + identifier(field.physicalName());
    DeltaType type = field.type();
    if (type.isNested()) {
      return type.parts().stream().anyMatch(part -> holdsInfinity(part, path + ".", columns));
    }
    Map<String, String> column = columns.getOrDefault(path, Map.of());
    return type != DeltaType.Primitive.STRING
        && type != DeltaType.Primitive.BINARY
        && ("-infinity".equals(column.get("min")) || "infinity".equals(column.get("max")));
  }
}
