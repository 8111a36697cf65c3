package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows table_changes gives. */
class TableChangesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void sql(String script) {
    lake.con().sql(script).toTable(1);
  }

  private List<String> changes(String range) {
    return lake.rows(
        "SELECT _commit_version, _change_type, * EXCLUDE (_commit_version, _change_type, _commit_timestamp)"
            + " FROM table_changes('t', "
            + range
            + ") ORDER BY ALL");
  }

  private ResultWriter writer(String query) {
    return lake.con().sql(query).write().mode(Mode.OVERWRITE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLogGivesOnlyTheRowsThatChanged(boolean vectors) {
    writer("SELECT range AS id, 'old' AS v FROM range(9)")
        .property("delta.enableDeletionVectors", String.valueOf(vectors))
        .saveAsTable("t");
    sql("UPDATE t SET v = 'new' WHERE id = 1; DELETE FROM t WHERE id = 2");
    lake.con().restore("t", 1);
    sql("INSERT INTO t VALUES (9, 'more')");
    assertThat(lake.con().optimize("t")).isNotNull();

    assertThat(changes("1"))
        .containsExactly(
            "1|delete|1|old",
            "1|insert|1|new",
            "2|delete|2|old",
            "3|insert|2|old",
            "4|insert|9|more");
    assertThat(changes("5, 5")).isEmpty();
    assertThat(
            lake.rows("SELECT _commit_version FROM table_changes('t', 0) WHERE id = 2 ORDER BY 1"))
        .containsExactly("0", "2", "3");
    assertThat(lake.columns("FROM table_changes('t', 0, 1)"))
        .containsExactly(
            "id BIGINT",
            "v VARCHAR",
            "_change_type VARCHAR",
            "_commit_version BIGINT",
            "_commit_timestamp TIMESTAMP WITH TIME ZONE");
  }

  @Test
  void changeFilesTellUpdates() {
    writer("SELECT range AS id, range % 2 AS p FROM range(4)")
        .partitionBy("p")
        .property("delta.enableChangeDataFeed", "true")
        .saveAsTable("t");
    sql("UPDATE t SET p = 7 WHERE id = 1");

    assertThat(changes("1")).containsExactly("1|update_postimage|1|7", "1|update_preimage|1|1");
  }

  @Test
  void rowsAreComparedExactly() {
    String row =
        "'a' AS s, 0.0::DOUBLE AS x, 'nan'::FLOAT AS f, [{m: MAP {'k': [0.0::DOUBLE]}, s: 'a'}] AS l, NULL::INT AS n";
    String rows = "WITH r AS (SELECT " + row + ") ";
    lake.overwrite("t", rows + "SELECT r.* FROM r, range(9)");
    StringBuilder next = new StringBuilder(rows + "SELECT r.* FROM r, range(2)");
    List<String> variations =
        List.of(
            "'A' AS s",
            "'-0.0'::DOUBLE AS x",
            "[{m: MAP {'k': ['-0.0'::DOUBLE]}, s: 'a'}] AS l",
            "[{m: MAP {'k': [0.0::DOUBLE]}, s: 'A'}] AS l",
            "[{m: NULL, s: NULL}] AS l",
            "[NULL] AS l");
    variations.forEach(
        change -> next.append(" UNION ALL SELECT * REPLACE (" + change + ") FROM r"));
    lake.overwrite("t", next.toString());
    sql("SET default_collation = 'nocase'");

    assertThat(
            lake.rows(
                "SELECT _change_type, count(*) FROM table_changes('t', 1) GROUP BY 1 ORDER BY 1"))
        .containsExactly("delete|7", "insert|6");
    new ChangeReplay(lake.con(), "t", -1).assertGivesLatest().assertNothingCarriedOver();
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void anOverwriteMayChangeColumnsAndPartitioning(String mapping) {
    writer("FROM (VALUES (1, 'a', 5, {x: 1}), (2, 'b', 6, {x: 2})) v(id, p, gone, s)")
        .partitionBy("p")
        .property("delta.columnMapping.mode", mapping)
        .saveAsTable("t");
    writer(
            "FROM (VALUES ('a', 1::BIGINT, NULL, {x: 1, y: NULL}), ('c', 3, 'n', {x: 3, y: 'y'})) v(p, id, added, s)")
        .partitionBy("id")
        .saveAsTable("t");

    assertThat(changes("1"))
        .containsExactly(
            "1|delete|b|2|NULL|{'x': 2, 'y': NULL}", "1|insert|c|3|n|{'x': 3, 'y': y}");
    assertThat(changes("0, 0"))
        .containsExactly("0|insert|1|a|5|{'x': 1}", "0|insert|2|b|6|{'x': 2}");
    new ChangeReplay(lake.con(), "t", -1).assertGivesLatest();
    lake.con().restore("t", 0);
    assertThatThrownBy(() -> changes("2"))
        .hasMessageContaining(
            "before version 2 its column id was BIGINT, which INTEGER cannot hold exactly");
  }

  @Test
  void rowsFollowAlteredColumnsAndTheErrorNamesTheVersionThatNarrowedOne() {
    sql(
        "CREATE TABLE t AS SELECT 1 AS id, 'a' AS x, 'b' AS y;"
            + "ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true');"
            + "ALTER TABLE t ALTER id TYPE BIGINT; DELETE FROM t;"
            + "ALTER TABLE t DROP x; ALTER TABLE t RENAME y TO x; ALTER TABLE t ADD y INTEGER");
    assertThat(changes("0")).containsExactly("0|insert|1|b|NULL", "3|delete|1|b|NULL");

    lake.con().restore("t", 1);
    assertThatThrownBy(() -> changes("0"))
        .hasMessageContaining("before version 7 its column id was BIGINT");
  }

  @Test
  void aTableMayHaveTheFeedsOwnColumns() {
    lake.overwrite("t", "SELECT 'mine' AS _change_type");

    assertThat(lake.rows("SELECT _change_type_1, _change_type FROM table_changes('t', 0)"))
        .containsExactly("mine|insert");
  }

  @Test
  void aRemoveMayGiveOnlyItsPath() throws IOException {
    writer("FROM (VALUES (1, 'a b'), (2, 'c')) v(id, p)").partitionBy("p").saveAsTable("t");
    sql("DELETE FROM t WHERE p = 'a b'");
    String path = lake.actions("t", 1, "remove").get(0).get("path").toString();
    lake.editCommit("t", 1, old -> "{\"remove\":{\"path\":" + path + ",\"dataChange\":true}}\n");

    assertThat(changes("1")).containsExactly("1|delete|1|a b");
    assertThat(changes("0")).hasSize(3).contains("1|delete|1|a b");
  }

  @Test
  void inCommitTimestampsChooseThoughEarlierFilesHaveLaterTimes() throws IOException {
    lake.append("t", "SELECT 0 AS id");
    lake.append("t", "SELECT 1 AS id");
    lake.append("t", "SELECT 2 AS id");
    sql("ALTER TABLE t SET TBLPROPERTIES ('delta.enableInCommitTimestamps' = 'true')");
    lake.append("t", "SELECT 4 AS id");
    long time = lake.actions("t", 4, "commitInfo").get(0).get("inCommitTimestamp").asLong();
    for (int version = 0; version < 3; version++) {
      Files.setLastModifiedTime(lake.commitFile("t", version), FileTime.fromMillis(time + 60_000));
    }

    assertThat(changes("'" + Instant.ofEpochMilli(time) + "'")).containsExactly("4|insert|4");
  }

  @Test
  void timesChooseTheCommitsBetweenThem() throws IOException {
    for (int version = 0; version < 3; version++) {
      lake.append("t", "SELECT " + version + " AS id");
      Files.setLastModifiedTime(
          lake.commitFile("t", version),
          FileTime.from(Instant.parse("2024-01-0" + (1 + 2 * version) + "T00:00:00Z")));
    }
    sql("SET TimeZone = 'UTC'");

    assertThat(changes("'2024-01-02', DATE '2024-01-05'"))
        .containsExactly("1|insert|1", "2|insert|2");
    assertThat(changes("'2000-01-01', '2024-01-04'")).containsExactly("0|insert|0", "1|insert|1");
    assertThat(changes("'2024-01-02', '2024-01-02 12:00'")).isEmpty();
    assertThat(changes("now() - INTERVAL 1 HOUR")).isEmpty();
    assertThat(lake.rows("SELECT _commit_timestamp FROM table_changes('t', '2024-01-03', 1)"))
        .containsExactly("2024-01-03 00:00:00+00");
    Map.of(
            "3", "has no version 3",
            "0, 3", "has no version 3",
            "2, 1", "is after its end",
            "'2024-01-02 12:00', '2024-01-02'", "is after its end",
            "0, NULL", "end of table_changes is NULL",
            "1.5", "neither a version nor a timestamp")
        .forEach(
            (range, problem) ->
                assertThatThrownBy(() -> changes(range)).hasMessageContaining(problem));
  }

  @Test
  void onlyTheChangedFilesAreNeededAndThoseMustBeThere() throws IOException {
    writer("SELECT 0 AS id").property("delta.checkpointInterval", "2").saveAsTable("t");
    sql("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");
    Files.delete(
        lake.tableFolder("t").resolve(lake.actions("t", 1, "add").get(0).get("path").asText()));

    assertThat(changes("2")).containsExactly("2|insert|2", "3|insert|3");
    assertThatThrownBy(() -> changes("1"))
        .hasMessageContaining("is missing. It may have been vacuumed");

    Files.delete(lake.commitFile("t", 0));
    Files.delete(lake.commitFile("t", 1));
    assertThat(changes("2")).hasSize(2);
    for (String start : List.of("1", "'2020-01-01'")) {
      assertThatThrownBy(() -> changes(start))
          .hasMessageContainingAll("no longer holds", "Its commits start at version 2.");
    }
  }
}
