package io.tealrun.internal.read;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The query that reads some of a snapshot's files as rows of its table. */
final class TableScan {
  private static final String FILE_INDEX = "scan.file_index::BIGINT";
  private static final String ROW_NUMBER = "scan.file_row_number";
  private static final Pattern VIRTUAL_COLUMN =
      Pattern.compile("_*(file_index|file_row_number)", Pattern.CASE_INSENSITIVE);

  private final Session session;
  private final DeltaTable table;
  private final TableDefinition definition;
  private final Struct dataColumns;

  private TableScan(Session session, TableSnapshot snapshot) {
    this.session = session;
    this.table = snapshot.table();
    this.definition = snapshot.definition();
    this.dataColumns =
        new Struct(
            definition.schema().fields().stream().filter(field -> !isPartition(field)).toList());
  }

  /** The query is valid in {@code session} alone, which may be given tables that it needs. */
  static String sql(
      Session session, TableSnapshot snapshot, List<DataFile> files, List<String> paths) {
    if (files.isEmpty()) {
      return snapshot.definition().schema().fields().stream()
          .map(field -> "NULL::" + field.type().sql() + " AS " + identifier(field.name()))
          .collect(joining(", ", "SELECT ", " LIMIT 0"));
    }
    var scan = new TableScan(session, snapshot);
    List<Source> sources =
        IntStream.range(0, files.size())
            .mapToObj(i -> new Source(files.get(i), paths.get(i)))
            .toList();
    return scan.byStoredSchema(sources).entrySet().stream()
        .map(group -> scan.select(group.getKey(), group.getValue()))
        .collect(joining(" UNION ALL "));
  }

  private Map<List<StoredValue>, List<Source>> byStoredSchema(List<Source> sources) {
    Mapping mapping = definition.mapping();
    if (!StoredValue.variesByFile(dataColumns, mapping)) {
      return Map.of(dataColumns.fields().stream().map(StoredValue::plain).toList(), sources);
    }
    Map<String, ParquetNode> footers =
        table.reading(() -> ParquetNode.read(session, fileList(sources)));
    var stored = new IdentityHashMap<ParquetNode, List<StoredValue>>();
    return sources.stream()
        .collect(
            groupingBy(
                source ->
                    stored.computeIfAbsent(
                        Objects.requireNonNull(footers.get(source.path())),
                        footer -> table.reading(() -> storedSchema(source.file(), footer))),
                LinkedHashMap::new,
                toList()));
  }

  private List<StoredValue> storedSchema(DataFile file, ParquetNode footer) throws IOException {
    if (definition.mapping() == Mapping.ID
        && footer.children().stream().allMatch(column -> column.id().isEmpty())) {
      throw new IOException("it maps columns by id, but " + file.path() + " has no field ids");
    }
    return StoredValue.fields(dataColumns, definition.mapping(), footer);
  }

  private String select(List<StoredValue> stored, List<Source> sources) {
    List<DataFile> files = sources.stream().map(Source::file).toList();
    List<String> outputs = new ArrayList<>();
    List<String> schema = new ArrayList<>();
    for (Field column : definition.schema().fields()) {
      String value;
      if (isPartition(column)) {
        value = table.reading(() -> PartitionValues.sql(session, column, files, FILE_INDEX));
      } else {
        StoredValue inFile = stored.get(schema.size());
        // A column of the same name would hide one of DuckDB's own.
        String name = (VIRTUAL_COLUMN.matcher(column.name()).matches() ? "_" : "") + column.name();
        schema.add(ColumnReading.schemaEntry(inFile, name));
        value = ColumnReading.convert("scan." + identifier(name), inFile, column.type());
      }
      outputs.add(value + " AS " + identifier(column.name()));
    }
    // Other writers leave NaN out of a row group's bounds, though it is the greatest value.
    boolean canHaveNan =
        StoredValue.leaves(dataColumns)
            .anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE);
    return String.format(
        "SELECT %s FROM read_parquet(%s, hive_partitioning = false, can_have_nan = %s,"
            + " schema = MAP {%s}) AS scan%s",
        String.join(", ", outputs),
        fileList(sources),
        canHaveNan,
        String.join(", ", schema),
        DeletedRows.antiJoin(session, table, files, FILE_INDEX, ROW_NUMBER));
  }

  /** As plain text a path would be a glob. */
  private static String fileList(List<Source> sources) {
    return sources.stream()
        .map(source -> "{filename: " + string(source.path()) + "}")
        .collect(joining(", ", "[", "]"));
  }

  private boolean isPartition(Field column) {
    return definition.partitionColumns().stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  private record Source(DataFile file, String path) {}
}
