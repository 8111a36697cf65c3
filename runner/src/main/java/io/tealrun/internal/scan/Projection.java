package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import io.tealrun.internal.duckdb.Session;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How DuckDB gets a table's data columns from the files that share one schema.
 *
 * @param values the SQL for each data column, by name, over a reader called {@code scan}
 * @param schema the reader's {@code schema}; empty if casts alone give the columns
 * @param isIdentity whether the files' columns are all of the table's, as they are
 * @param canHaveNan other writers leave NaN out of a row group's bounds, though it is the greatest
 *     value
 * @param usesZone whether the SQL holds only for the session's time zone
 */
record Projection(
    Map<String, String> values,
    Optional<String> schema,
    boolean isIdentity,
    boolean canHaveNan,
    boolean usesZone) {
  private static final Pattern VIRTUAL_COLUMN =
      Pattern.compile("_*(file_index|file_row_number)", Pattern.CASE_INSENSITIVE);

  /** {@code sample} is any file with that footer. */
  static Projection of(
      Session session, TableDefinition definition, ParquetNode footer, LocalFile sample)
      throws IOException {
    if (definition.mapping() == Mapping.ID
        && footer.children().stream().allMatch(column -> column.id().isEmpty())) {
      throw new IOException(
          "it maps columns by id, but " + sample.logged().path() + " has no field ids");
    }
    Struct columns = definition.dataSchema();
    List<StoredValue> stored = StoredValue.fields(columns, definition.mapping(), footer);
    boolean direct = readsDirectly(session, definition.mapping(), footer, stored, sample);
    Map<String, ParquetNode> inFooter = new HashMap<>();
    footer.children().forEach(child -> inFooter.putIfAbsent(child.name(), child));
    var reading = new ColumnSql(session);
    Map<String, String> values = new LinkedHashMap<>();
    var schema = new StringJoiner(", ", "MAP {", "}");
    for (int i = 0; i < stored.size(); i++) {
      Field column = columns.fields().get(i);
      StoredValue inFile = stored.get(i);
      // A column of the same name would hide one of DuckDB's own.
      String name = (VIRTUAL_COLUMN.matcher(column.name()).matches() ? "_" : "") + column.name();
      if (!direct) {
        schema.add(ColumnSql.schemaEntry(inFile, name));
      }
      String value =
          direct
              ? directValue(inFooter.get(inFile.storedName()), inFile)
              : "scan." + identifier(name);
      values.put(column.name(), reading.convert(value, inFile, column.declaredType().declared()));
    }
    return new Projection(
        values,
        direct ? Optional.empty() : Optional.of(schema.toString()),
        direct
            && definition.partitionColumns().isEmpty()
            && List.copyOf(values.entrySet()).equals(unchanged(footer)),
        columns.leaves().anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE),
        stored.stream().anyMatch(ColumnSql::isRebased));
  }

  /** The FROM item that reads these files. {@code openAll} has DuckDB count the rows of each. */
  String reader(List<LocalFile> files, boolean openAll) {
    return "read_parquet("
        + SqlLists.files(files.stream().map(LocalFile::path).toList())
        + ", hive_partitioning = false, can_have_nan = "
        + canHaveNan
        + schema.map(entries -> ", schema = " + entries).orElse(", union_by_name = " + openAll)
        + ") AS scan";
  }

  private static List<Map.Entry<String, String>> unchanged(ParquetNode footer) {
    return footer.children().stream()
        .map(column -> Map.entry(column.name(), "scan." + identifier(column.name())))
        .toList();
  }

  /**
   * Whether casts alone turn these files' columns into the table's. That is worth knowing: given a
   * {@code schema}, DuckDB takes any scan for one row, and orders its joins blindly.
   */
  private static boolean readsDirectly(
      Session session,
      Mapping mapping,
      ParquetNode footer,
      List<StoredValue> stored,
      LocalFile sample) {
    if (footer.children().stream()
        .anyMatch(column -> VIRTUAL_COLUMN.matcher(column.name()).matches())) {
      return false;
    }
    List<StoredValue> nested = stored.stream().filter(column -> !column.parts().isEmpty()).toList();
    if (nested.isEmpty()) {
      return true;
    } else if (mapping != Mapping.NONE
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
                            + SqlLists.files(List.of(sample.path()))
                            + ", hive_partitioning = false)")));
    return IntStream.range(0, nested.size())
        .allMatch(i -> pairs.get(2 * i).type().equals(pairs.get(2 * i + 1).type()));
  }

  private static String directValue(@Nullable ParquetNode stored, StoredValue column) {
    String type = column.type().sql();
    if (stored == null) {
      return "CAST(NULL AS " + type + ")";
    }
    String value = "scan." + identifier(column.storedName());
    // Every query parses this text, so a cast that changes nothing is left out.
    return !stored.repeated() && stored.leafType().equals(type)
        ? value
        : "CAST(" + value + " AS " + type + ")";
  }
}
