package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.util.Json;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesWrittenTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      (SELECT sum(x) FROM (VALUES (9007199254740993)) v(x)) | DECIMAL(38,0) | 9007199254740993
      200::UTINYINT | SMALLINT | 200
      65535::USMALLINT | INTEGER | 65535
      4294967295::UINTEGER | BIGINT | 4294967295
      18446744073709551615::UBIGINT | DECIMAL(20,0) | 18446744073709551615
      TIMESTAMP '1500-01-02 03:04:05.678901' | TIMESTAMP WITH TIME ZONE | 1500-01-02 03:04:05.678901+00
      '2024-01-02 03:04:05'::TIMESTAMP_S | TIMESTAMP WITH TIME ZONE | 2024-01-02 03:04:05+00
      '2024-01-02 03:04:05.678'::TIMESTAMP_MS | TIMESTAMP WITH TIME ZONE | 2024-01-02 03:04:05.678+00
      '2024-01-02 03:04:05.678901'::TIMESTAMP_NS | TIMESTAMP WITH TIME ZONE | 2024-01-02 03:04:05.678901+00
      '6ccd780c-baba-1026-9564-5b8c656024db'::UUID | VARCHAR | 6ccd780c-baba-1026-9564-5b8c656024db
      'b'::ENUM('a', 'b') | VARCHAR | b
      '{"a": 1}'::JSON | VARCHAR | {"a": 1}
      [1, 2, 3]::INT[3] | INTEGER[] | [1, 2, 3]
      'ab'::BLOB | BLOB | ab
      """)
  void keepsValuesAtAnyDepth(String value, String type, String text) {
    lake.overwrite(
        "t", "SELECT v, {'x': [MAP {'k': v}]} AS nested FROM (SELECT " + value + " AS v)");

    assertThat(lake.columns("t"))
        .containsExactly("v " + type, "nested STRUCT(x MAP(VARCHAR, " + type + ")[])");
    assertThat(lake.rows("SELECT v, nested.x[1]['k'] FROM t")).containsExactly(text + "|" + text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      170141183460469231731687303715884105727::HUGEINT | cannot hold 170141183460469231731687303715884105727
      '2024-01-02 03:04:05.123456789'::TIMESTAMP_NS | cannot hold 2024-01-02 03:04:05.123456789
      TIME '10:00:00' | AS VARCHAR
      INTERVAL 1 DAY | AS VARCHAR
      union_value(n := 2) | AS VARCHAR
      '101'::BIT | AS VARCHAR
      NULL | NULL::VARCHAR
      'infinity'::TIMESTAMP | infinite
      '-infinity'::DATE | infinite
      """)
  void refusesWhatDeltaCannotHold(String value, String advice) {
    for (String column : List.of(value, "{'x': [MAP {'k': " + value + "}]}")) {
      assertThatThrownBy(() -> lake.overwrite("t", "SELECT " + column + " AS odd"))
          .hasMessageContainingAll("Column odd", advice);
      assertThat(lake.tableFolder("t")).doesNotExist();
    }
  }

  @Test
  void takesWallClocksInTheSessionZone() {
    lake.connect(builder -> builder.timeZone(ZoneId.of("Europe/Berlin")))
        .sql("SELECT TIMESTAMP '2024-07-01 12:00:00' AS seen")
        .write()
        .mode(Mode.APPEND)
        .saveAsTable("t");

    assertThat(lake.rows("FROM t")).containsExactly("2024-07-01 10:00:00+00");
  }

  @Test
  void anNtzColumnStaysNtz() {
    String query = "SELECT TIMESTAMP '2024-07-01 12:00:00' AS seen";
    lake.con().sql(query).write().mode(Mode.OVERWRITE).timestampNtz().saveAsTable("t");
    lake.overwrite("t", query + ", 1 AS more");
    lake.append("t", query);

    assertThat(lake.columns("t")).containsExactly("seen TIMESTAMP", "more INTEGER");
    assertThat(lake.actions("t", 0, "protocol").get(0).get("readerFeatures").toString())
        .isEqualTo("[\"timestampNtz\"]");
  }

  @Test
  void mapsColumnsWhoseNamesParquetReadersRefuse() {
    lake.overwrite("t", "SELECT 0 AS plain");
    lake.con().sql("ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
    lake.overwrite(
        "t",
        "SELECT 1 AS \"Order ID\", [{'a b': 2}] AS \"price (EUR)\", MAP {'k': {'c=d': 3}} AS m");
    lake.append("t", "SELECT 4 AS \"order id\"");

    assertThat(lake.rows("SELECT \"Order ID\", \"price (EUR)\"[1].\"a b\", m['k'].\"c=d\" FROM t"))
        .containsExactly("1|2|3", "4|NULL|NULL");
    assertThat(
            lake.actions("t", 1, "metaData")
                .get(0)
                .at("/configuration/delta.columnMapping.mode")
                .asText())
        .isEqualTo("name");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"count(*)", "sum(range)", "1 + max(range)", "1", "'a'", "-range", "range::INT"})
  void asksForAnAlias(String expression) {
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT " + expression + " FROM range(2)"))
        .hasMessageContaining("Give it one with AS");
  }

  @Test
  void filesCarryStatistics() {
    lake.overwrite(
        "t", "FROM (VALUES (1, 'a', {'d': DATE '2024-01-01'}), (5, NULL, NULL)) v(n, s, nested)");

    assertThat(Json.parse(lake.actions("t", 0, "add").get(0).get("stats").asText()))
        .isEqualTo(
            Json.parse(
                """
        {"numRecords": 2, "nullCount": {"n": 0, "s": 1, "nested": {"d": 1}},
         "minValues": {"n": 1, "s": "a", "nested": {"d": "2024-01-01"}},
         "maxValues": {"n": 5, "s": "a", "nested": {"d": "2024-01-01"}}}
        """));
  }
}
