package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.scan.TableScan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The SQL of a merge, which matches a query's rows with a table's in DuckDB.
 *
 * @param given the columns that the query gives values for
 */
record MergeJoin(RowWriter writer, List<Field> keys, Struct given) {
  private static final String SOURCE = "tealrun_source";

  /**
   * The statement that keeps the query's rows, converted to the table's types, for {@link #stage}.
   */
  String keepSource(String query, DuckType.Struct columns) {
    return "CREATE OR REPLACE TEMP TABLE "
        + SOURCE
        + " AS "
        + Conversion.select(
            writer.session().duckdb(),
            query,
            columns,
            (Struct) given.declared().mapFields(Field::unmapped));
  }

  StagedRows stage(List<DataFile> files, List<Field> sortBy, boolean insertOnly) {
    checkKeys();
    long sourceRows =
        writer.list(writer.sql("SELECT count(*) FROM " + SOURCE), row -> row.getLong(1)).get(0);
    Map<DataFile, Long> matches = sourceRows == 0 ? Map.of() : matchesByFile(files);
    List<DataFile> touched = List.copyOf(matches.keySet());
    String target = writer.view(touched);
    long updated = insertOnly ? 0 : matches.values().stream().mapToLong(Long::longValue).sum();
    String inserts = "FROM " + SOURCE + " s ANTI JOIN " + target + " t ON " + sameKey();
    // A column that the query leaves out keeps its value in an updated row.
    String updates =
        writer.definition().schema().fields().stream()
            .filter(field -> !VoidColumns.isVoid(field))
            .map(field -> (given.fields().contains(field) ? "s." : "t.") + identifier(field.name()))
            .collect(
                joining(
                    ", ",
                    "SELECT ",
                    " FROM " + target + " t JOIN " + SOURCE + " s ON " + sameKey()));
    writer.stage(
        writer.sql(updated == 0 ? inserts : updates + " UNION ALL BY NAME " + inserts), sortBy);
    List<DataFile> result = writer.staging().files();
    if (updated > 0) {
      writer.stage(
          writer.sql("FROM " + target + " t ANTI JOIN " + SOURCE + " s ON " + sameKey()), sortBy);
    }
    long written = StagedRows.rowsIn(result);
    return new StagedRows(
        writer.definition(),
        result,
        updated > 0 ? touched : List.of(),
        sourceRows,
        Map.of(
            "numSourceRows",
            sourceRows,
            "numTargetRowsUpdated",
            updated,
            "numTargetRowsInserted",
            written - updated,
            "numTargetRowsCopied",
            writer.staging().rows() - written));
  }

  private void checkKeys() {
    String columns = each(key -> key, ", ");
    String names = keys.stream().map(Field::name).collect(joining(", "));
    refuse(
        "FROM " + SOURCE + " WHERE " + each(key -> key + " IS NULL", " OR "),
        "The key (" + names + ") is NULL in ");
    refuse(
        "SELECT "
            + columns
            + ", count(*) AS times FROM "
            + SOURCE
            + " GROUP BY "
            + columns
            + " HAVING count(*) > 1",
        "The query returns a key ("
            + names
            + ") more than once, so it is not clear which row should win. The repeated keys make ");
  }

  private void refuse(String badRows, String problem) {
    writer
        .badRows(writer.sql(badRows))
        .ifPresent(
            rows -> {
              throw rows.failure("Cannot merge into " + writer.table().name() + ". " + problem);
            });
  }

  /** Reads the key columns alone, and only of files whose bounds overlap the source's keys. */
  private Map<DataFile, Long> matchesByFile(List<DataFile> files) {
    String query =
        "SELECT t."
            + TableScan.FILE_NUMBER
            + ", count(*) FROM (FROM "
            + writer.numberedView(files)
            + " WHERE "
            + keyRange()
            + ") t SEMI JOIN "
            + SOURCE
            + " s ON "
            + sameKey()
            + " GROUP BY 1 ORDER BY 1 ASC";
    Map<DataFile, Long> matches = new LinkedHashMap<>();
    writer
        .list(writer.sql(query), row -> Map.entry(files.get(row.getInt(1)), row.getLong(2)))
        .forEach(match -> matches.put(match.getKey(), match.getValue()));
    return matches;
  }

  private String keyRange() {
    var range = new StringBuilder("true");
    for (Field key : keys) {
      if (key.type() instanceof DeltaType.Decimal
          || (key.type() instanceof DeltaType.Primitive type
              && type != DeltaType.Primitive.TIMESTAMP)) {
        range.append(between(key, "%s::VARCHAR"));
      } else if (key.type() == DeltaType.Primitive.TIMESTAMP) {
        // In a local zone the text would lose the seconds of old offsets.
        range.append(between(key, "make_timestamp(epoch_us(%s))::VARCHAR || '+00'"));
      }
    }
    return range.toString();
  }

  private String between(Field key, String asText) {
    String column = identifier(key.name());
    String bounds =
        "SELECT "
            + asText.replace("%s", "min(" + column + ")")
            + ", "
            + asText.replace("%s", "max(" + column + ")")
            + " FROM "
            + SOURCE;
    String type = "::" + key.type().sql();
    return writer
        .session()
        .duckdb()
        .list(
            bounds,
            row ->
                row.getString(1) == null || row.getString(2) == null
                    ? ""
                    : " AND "
                        + column
                        + " BETWEEN "
                        + string(row.getString(1))
                        + type
                        + " AND "
                        + string(row.getString(2))
                        + type)
        .get(0);
  }

  private String sameKey() {
    return each(key -> "t." + key + " = s." + key, " AND ");
  }

  private String each(UnaryOperator<String> sql, String separator) {
    return keys.stream().map(key -> sql.apply(identifier(key.name()))).collect(joining(separator));
  }
}
