package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The SQL of a merge, which matches a query's rows with a table's in DuckDB.
 *
 * @param given the columns that the query gives values for
 * @param ofNewFiles whether the rows are those of all the files that were waiting
 */
record MergeJoin(RowWriter writer, List<Field> keys, Struct given, boolean ofNewFiles) {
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
            StagedRows.rowsIn(writer.staging().files()) - written));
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
            + ") more than once, so it is not clear which row should win. "
            + (ofNewFiles
                ? "To let the last file win, write SELECT * EXCLUDE (filename) FROM read_csv($new_files, filename = true) QUALIFY rank() OVER (PARTITION BY %s ORDER BY filename DESC) = 1. "
                    .formatted(columns)
                : "")
            + "The repeated keys make ");
  }

  private void refuse(String badRows, String problem) {
    writer.refuse(
        writer.sql(badRows), "Cannot merge into " + writer.table().name() + ". " + problem);
  }

  /** Reads the key columns alone, and only of files whose bounds overlap the source's keys. */
  private Map<DataFile, Long> matchesByFile(List<DataFile> files) {
    return writer.matchesByFile(
        files,
        table ->
            writer.sql(
                "FROM (FROM %s WHERE %s) t SEMI JOIN %s s ON %s"
                    .formatted(table, keyRange(), SOURCE, sameKey())));
  }

  private String keyRange() {
    return keys.stream()
        .filter(key -> !key.type().isNested())
        .map(this::between)
        .collect(joining("", "true", ""));
  }

  private String between(Field key) {
    String column = identifier(key.name());
    // In a local zone the text of an instant would lose the seconds of old offsets.
    String asText =
        key.type() == DeltaType.Primitive.TIMESTAMP
            ? "make_timestamp(epoch_us(%s))::VARCHAR || '+00'"
            : "%s::VARCHAR";
    String min = asText.formatted("min(" + column + ")");
    String max = asText.formatted("max(" + column + ")");
    String query = "SELECT " + min + ", " + max + " FROM " + SOURCE;
    Session.RowReader<String> range =
        row ->
            row.getString(1) == null || row.getString(2) == null
                ? ""
                : " AND %1$s BETWEEN %2$s::%4$s AND %3$s::%4$s"
                    .formatted(
                        column,
                        string(row.getString(1)),
                        string(row.getString(2)),
                        key.type().sql());
    return writer.session().duckdb().list(query, range).get(0);
  }

  private String sameKey() {
    return each(key -> "t." + key + " = s." + key, " AND ");
  }

  private String each(UnaryOperator<String> sql, String separator) {
    return keys.stream().map(key -> sql.apply(identifier(key.name()))).collect(joining(separator));
  }
}
