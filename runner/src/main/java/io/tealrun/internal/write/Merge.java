package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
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
 * Updates the rows that match the source by key, and inserts the rest. All of it runs in DuckDB.
 */
final class Merge {
  private static final String SOURCE = "tealrun_source";

  private final Rewrite rewrite;
  private final WriteOptions options;
  private final List<Field> keys;
  private final Struct given;

  /** {@code given} are the columns that the query gives values for. */
  Merge(Rewrite rewrite, WriteOptions options, Struct given) {
    this.rewrite = rewrite;
    this.options = options;
    this.given = given;
    rewrite.definition().schema().fields().stream()
        .filter(field -> !given.fields().contains(field))
        .forEach(Conversion::checkOmittable);
    this.keys = options.key().stream().map(name -> key(given, name)).toList();
  }

  /** The column that the key names, if rows can be matched by it. */
  static Field key(Struct given, String name) {
    Field key = TargetDefinition.column(given, "key", name);
    if (key.type().leaves().anyMatch(DeltaType.Primitive.VOID::equals)) {
      throw new TealrunException(
          "key names " + key.name() + ", which is void or has a void field. Use another key.");
    }
    Collations.checkComparable(key, "key", "Use another key, or merge with Spark.");
    return key;
  }

  /**
   * The statement that keeps the query's rows, converted to the table's types, for {@link #stage}.
   */
  String keepSource(String query, DuckType.Struct columns) {
    return "CREATE OR REPLACE TEMP TABLE "
        + SOURCE
        + " AS "
        + Conversion.select(
            rewrite.session().duckdb(),
            query,
            columns,
            (Struct) given.declared().mapFields(Field::unmapped));
  }

  Staged stage(List<DataFile> files, List<Field> sortBy) {
    checkKeys();
    long sourceRows =
        rewrite.list(rewrite.sql("SELECT count(*) FROM " + SOURCE), row -> row.getLong(1)).get(0);
    Map<DataFile, Long> matches = sourceRows == 0 ? Map.of() : matchesByFile(files);
    List<DataFile> touched = List.copyOf(matches.keySet());
    String target = rewrite.view(touched);
    long updated =
        options.insertOnly() ? 0 : matches.values().stream().mapToLong(Long::longValue).sum();
    String inserts = "FROM " + SOURCE + " s ANTI JOIN " + target + " t ON " + sameKey();
    // A column that the query leaves out keeps its value in an updated row.
    String updates =
        rewrite.definition().schema().fields().stream()
            .filter(field -> !VoidColumns.isVoid(field))
            .map(field -> (given.fields().contains(field) ? "s." : "t.") + identifier(field.name()))
            .collect(
                joining(
                    ", ",
                    "SELECT ",
                    " FROM " + target + " t JOIN " + SOURCE + " s ON " + sameKey()));
    rewrite.stage(
        rewrite.sql(updated == 0 ? inserts : updates + " UNION ALL BY NAME " + inserts), sortBy);
    List<DataFile> result = rewrite.staging().files();
    if (updated > 0) {
      rewrite.stage(
          rewrite.sql("FROM " + target + " t ANTI JOIN " + SOURCE + " s ON " + sameKey()), sortBy);
    }
    long written = Staged.rowsIn(result);
    return new Staged(
        rewrite.definition(),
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
            rewrite.staging().rows() - written));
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
    rewrite
        .badRows(rewrite.sql(badRows))
        .ifPresent(
            rows -> {
              throw new BadRowsException(
                  rows.after("Cannot merge into " + rewrite.table().name() + ". " + problem));
            });
  }

  /** Reads the key columns alone, and only of files whose bounds overlap the source's keys. */
  private Map<DataFile, Long> matchesByFile(List<DataFile> files) {
    String query =
        "SELECT t."
            + TableScan.FILE_NUMBER
            + ", count(*) FROM (FROM "
            + rewrite.numberedView(files)
            + " WHERE "
            + keyRange()
            + ") t SEMI JOIN "
            + SOURCE
            + " s ON "
            + sameKey()
            + " GROUP BY 1 ORDER BY 1";
    Map<DataFile, Long> matches = new LinkedHashMap<>();
    rewrite
        .list(rewrite.sql(query), row -> Map.entry(files.get(row.getInt(1)), row.getLong(2)))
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
    return rewrite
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
