package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes the SQL that reads some of a {@link TableScan}'s files as rows of their table. */
final class ScanQuery {
  private static final String FILE_INDEX = "scan.file_index::BIGINT";
  private static final String ROW_NUMBER = "scan.file_row_number";
  private static final Pattern VIRTUAL_COLUMN =
      Pattern.compile("_*(file_index|file_row_number)", Pattern.CASE_INSENSITIVE);
  private static final int TOLERABLE_MISJUDGEMENT = 4;

  private record Source(DataFile file, String path) {}

  private final Session session;
  private final DeltaTable table;
  private final TableDefinition definition;
  private final Struct dataColumns;
  private final TableScan scan;

  ScanQuery(Session session, TableScan scan) {
    this.session = session;
    this.scan = scan;
    this.table = scan.table();
    this.definition = scan.definition();
    this.dataColumns = definition.dataSchema();
  }

  /** The query is valid in this session alone, which may be given tables that it needs. */
  String sql(List<DataFile> files, List<String> paths, Footers footers) {
    if (files.isEmpty()) {
      return emptyQuery();
    }
    List<ParquetNode> schemas = footers.of(session, table, files, paths);
    Map<ParquetNode, List<Source>> alike = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      alike
          .computeIfAbsent(schemas.get(i), unused -> new ArrayList<>())
          .add(new Source(files.get(i), paths.get(i)));
    }
    return alike.entrySet().stream()
        .map(group -> select(group.getKey(), group.getValue()))
        .collect(joining(" UNION ALL "));
  }

  private String emptyQuery() {
    return scan.hasPositions()
        ? "SELECT *, NULL::BIGINT AS %s, NULL::BIGINT AS %s FROM (%s)"
            .formatted(TableScan.FILE_NUMBER, TableScan.ROW_POSITION, definition.emptyQuery())
        : definition.emptyQuery();
  }

  /** The index of the current row's file among all of the scan's, given those that are read. */
  private String fileNumber(List<DataFile> files) {
    Map<DataFile, Integer> numbers = new IdentityHashMap<>();
    for (DataFile file : scan.files()) {
      numbers.put(file, numbers.size());
    }
    return "from_json(%s, '[\"BIGINT\"]')[%s + 1]"
        .formatted(string(Json.print(files.stream().map(numbers::get).toList())), FILE_INDEX);
  }

  private String select(ParquetNode footer, List<Source> sources) {
    List<DataFile> files = sources.stream().map(Source::file).toList();
    List<StoredValue> stored = table.reading(() -> storedSchema(files.get(0), footer));
    boolean direct = readsDirectly(footer, stored, sources.get(0));
    List<String> outputs = new ArrayList<>();
    List<String> schema = new ArrayList<>();
    for (Field column : definition.schema().fields()) {
      String value;
      if (dataColumns.field(column.name()).isEmpty()) {
        value = table.reading(() -> PartitionValues.sql(session, column, files, FILE_INDEX));
      } else {
        StoredValue inFile = stored.get(schema.size());
        // A column of the same name would hide one of DuckDB's own.
        String name = (VIRTUAL_COLUMN.matcher(column.name()).matches() ? "_" : "") + column.name();
        schema.add(ColumnReading.schemaEntry(inFile, name));
        value =
            new ColumnReading(session)
                .convert(
                    direct ? directValue(footer, inFile) : "scan." + identifier(name),
                    inFile,
                    column.declaredType().declared());
      }
      outputs.add(value + " AS " + identifier(column.name()));
    }
    if (scan.hasPositions()) {
      outputs.add(fileNumber(files) + " AS " + TableScan.FILE_NUMBER);
      outputs.add(ROW_NUMBER + " AS " + TableScan.ROW_POSITION);
    }
    // Other writers leave NaN out of a row group's bounds, though it is the greatest value.
    boolean canHaveNan =
        dataColumns.leaves().anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE);
    return String.format(
        "SELECT %s FROM read_parquet(%s, hive_partitioning = false, can_have_nan = %s, %s) AS scan%s",
        String.join(", ", outputs),
        fileList(sources.stream().map(Source::path).toList()),
        canHaveNan,
        direct
            ? "union_by_name = " + firstFileMisleads(files)
            : "schema = MAP {" + String.join(", ", schema) + "}",
        DeletedRows.antiJoin(session, table, files, FILE_INDEX, ROW_NUMBER));
  }

  private List<StoredValue> storedSchema(DataFile file, ParquetNode footer) throws IOException {
    if (definition.mapping() == Mapping.ID
        && footer.children().stream().allMatch(column -> column.id().isEmpty())) {
      throw new IOException("it maps columns by id, but " + file.path() + " has no field ids");
    }
    return StoredValue.fields(dataColumns, definition.mapping(), footer);
  }

  /**
   * Whether casts alone turn these files' columns into the table's. That is worth knowing: given a
   * {@code schema}, DuckDB takes any scan for one row, and orders its joins blindly.
   */
  private boolean readsDirectly(ParquetNode footer, List<StoredValue> stored, Source sample) {
    if (footer.children().stream()
        .anyMatch(column -> VIRTUAL_COLUMN.matcher(column.name()).matches())) {
      return false;
    }
    List<StoredValue> nested = stored.stream().filter(column -> !column.parts().isEmpty()).toList();
    if (nested.isEmpty()) {
      return true;
    } else if (definition.mapping() != Mapping.NONE
        && nested.stream().anyMatch(column -> column.type().allFields().findAny().isPresent())) {
      return false;
    }
    List<Column> pairs =
        session.describe(
            nested.stream()
                .map(column -> identifier(column.storedName()) + ", NULL::" + column.type().sql())
                .collect(
                    joining(
                        ", ",
                        "SELECT ",
                        " FROM read_parquet("
                            + fileList(List.of(sample.path()))
                            + ", hive_partitioning = false)")));
    return IntStream.range(0, nested.size())
        .allMatch(i -> pairs.get(2 * i).type().equals(pairs.get(2 * i + 1).type()));
  }

  private static String directValue(ParquetNode footer, StoredValue column) {
    Optional<ParquetNode> stored =
        footer.children().stream()
            .filter(child -> child.name().equals(column.storedName()))
            .findFirst();
    String value = stored.isPresent() ? "scan." + identifier(column.storedName()) : "NULL";
    // Every query parses this text, so a cast that changes nothing is left out.
    return stored
            .filter(node -> !node.repeated() && node.leafType().equals(column.type().sql()))
            .isPresent()
        ? value
        : "CAST(" + value + " AS " + column.type().sql() + ")";
  }

  /**
   * DuckDB takes every file to be like the first, unless {@code union_by_name} makes it open all.
   */
  private static boolean firstFileMisleads(List<DataFile> files) {
    double actual = files.stream().mapToLong(file -> file.storedRows().orElse(file.size())).sum();
    double guessed = (double) files.get(0).storedRows().orElse(files.get(0).size()) * files.size();
    return Math.max(actual, guessed) > TOLERABLE_MISJUDGEMENT * Math.min(actual, guessed);
  }

  /** As plain text a path would be a glob. */
  static String fileList(List<String> paths) {
    return paths.stream()
        .map(path -> "{filename: " + string(path) + "}")
        .collect(joining(", ", "[", "]"));
  }
}
