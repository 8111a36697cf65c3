package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.expression.SparkExpression;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Spark judges the translation of its expressions, and takes turns at tables that have rules. */
@Tag("interop")
class SparkRulesTest {
  private static final String ONLY_IN_UTC = "utc: ";

  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void everyAllowedFormMeansTheSameInBoth(@TempDir Path folder) throws IOException {
    lake.spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.columnMapping.mode = 'name') AS "
            + resource("values.sql"));
    Struct schema = schema();
    Map<String, String> inUtc = new LinkedHashMap<>();
    Map<String, String> inParis = new LinkedHashMap<>();
    for (String line : resource("spark-expressions.txt").lines().toList()) {
      String spark = line.replace(ONLY_IN_UTC, "");
      inUtc.put(spark, SparkExpression.of(spark, new SparkExpression.Scope(schema, "UTC")).sql());
      if (!line.startsWith(ONLY_IN_UTC) && spark.matches(".*\\b(d|ts|ntz)\\b.*")) {
        inParis.put(
            spark,
            SparkExpression.of(spark, new SparkExpression.Scope(schema, "Europe/Paris")).sql());
      }
    }
    for (String condition : resource("duckdb-conditions.txt").lines().toList()) {
      JsonNode tree =
          Json.parse(
              strings(
                      "SELECT json_serialize_sql(%s, skip_null := true, skip_empty := true)::VARCHAR"
                          .formatted(string("SELECT " + condition)))
                  .get(0));
      inUtc.put(
          SparkExpression.fromDuckDb(
              tree.at("/statements/0/node/select_list/0"),
              new SparkExpression.Scope(schema, "UTC")),
          condition);
    }

    assertSameValues(inUtc, folder);
    lake.spark("SET TIME ZONE 'Europe/Paris'");
    try {
      assertSameValues(inParis, folder);
    } finally {
      lake.spark("SET TIME ZONE 'UTC'");
    }
  }

  /** Each key is an expression for Spark, and its value one for DuckDB. */
  private void assertSameValues(Map<String, String> pairs, Path folder) {
    List<String> spark = List.copyOf(pairs.keySet());
    lake.spark(
        "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT id, %s FROM $t"
            .formatted(folder, selectList(spark)));
    List<String> expected = spelled("FROM read_parquet(" + string(folder + "/*.parquet") + ")");
    List<String> actual =
        spelled("SELECT id, " + selectList(List.copyOf(pairs.values())) + " FROM t");

    assertThat(expected).hasSameSizeAs(spark);
    assertThat(
            IntStream.range(0, spark.size())
                .filter(i -> !actual.get(i).equals(expected.get(i)))
                .mapToObj(
                    i ->
                        "%n%s%n Spark:  %s%n DuckDB: %s"
                            .formatted(spark.get(i), expected.get(i), actual.get(i))))
        .isEmpty();
  }

  private static String selectList(List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> "(" + expressions.get(i) + "\n) AS e" + i)
        .collect(joining(", "));
  }

  /** For each column but id, its type and its values. */
  private List<String> spelled(String query) {
    String columns = "COLUMNS(* EXCLUDE id)";
    return strings(
        "SELECT unnest(list_value(*COLUMNS(*))) FROM (SELECT first(typeof(%1$s)) || ' ' || list(%1$s ORDER BY id)::VARCHAR FROM (%2$s))"
            .formatted(columns, query));
  }

  @Test
  void bothWriteATableWithRules() {
    lake.spark(
        """
        CREATE TABLE $t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 10), k INT, ts TIMESTAMP,
          day DATE GENERATED ALWAYS AS (CAST(ts AS DATE)), note STRING DEFAULT 'none') USING delta PARTITIONED BY (day)
        TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported', delta.enableChangeDataFeed = true)""");
    lake.con().sql("INSERT INTO t (k, ts) VALUES (1, '2024-01-01 23:30:00')");
    lake.con().sql("ALTER TABLE t ADD CONSTRAINT positive CHECK (k > 0 AND trim(note) <> '')");
    lake.spark("INSERT INTO $t (k, ts) VALUES (2, TIMESTAMP '2024-01-02')");
    lake.con().sql("UPDATE t SET ts = ts + INTERVAL 1 HOUR WHERE k = 1");
    lake.writer(Mode.MERGE, "SELECT 3 AS k").key("k").saveAsTable("t");

    assertThatThrownBy(() -> lake.spark("INSERT INTO $t (k) VALUES (0)"))
        .hasMessageContaining("CHECK constraint positive");
    lake.assertSparkReads(
        "SELECT id, k, day, note FROM $t",
        "FROM (VALUES (10, 1, '2024-01-02'::DATE, 'none'), (20, 2, '2024-01-02', 'none'), (30, 3, NULL, 'none')) v(id, k, day, note)");
    lake.assertSparkReads(
        "SELECT day FROM table_changes('$t', 4) WHERE _change_type = 'update_postimage'",
        "SELECT '2024-01-02'::DATE AS day");
  }

  @Test
  void variantsKeepTheirValuesAndTypes() {
    String document = "{\"A\":1.50,\"a\":[1,null,\"é\",1.0E300],\"big\":123456789012345678901}";
    lake.write(Mode.OVERWRITE, "SELECT 1 AS id, {n: 1, day: DATE '2024-01-01'}::VARIANT AS v");
    lake.spark(
        "INSERT INTO $t SELECT 2, parse_json('%s') UNION ALL SELECT 3, NULL".formatted(document));
    String described =
        "SELECT to_json(v) AS j, schema_of_variant(v) AS s, v IS NULL AS n FROM $t ORDER BY id";
    List<JsonNode> before = lake.spark(described);

    lake.con().sql("UPDATE t SET id = id + 10");
    lake.write(Mode.APPEND, "SELECT 99 AS id");
    lake.con().optimize("t");

    assertThat(before.get(0).get("s").asText()).isEqualTo("OBJECT<day: DATE, n: BIGINT>");
    assertThat(lake.spark(described)).startsWith(before.toArray(JsonNode[]::new)).hasSize(4);
    lake.spark("INSERT INTO $t SELECT 0, parse_json('null')");
    assertThatThrownBy(() -> lake.con().sql("UPDATE t SET id = -1 WHERE id = 0"))
        .hasMessageContaining("JSON null");
  }

  private Struct schema() {
    return new DeltaTable("t", new LocalLocation(lake.tableFolder()))
        .latest()
        .orElseThrow()
        .definition()
        .schema();
  }

  private List<String> strings(String query) {
    return lake.con().sql(query).list(String.class);
  }

  private static String resource(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/rules", name));
  }
}
