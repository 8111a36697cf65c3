package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void twoFiles() {
    lake.append("t", "FROM (VALUES (1, 'a', 10), (2, 'b', 20)) v(id, name, n)");
    lake.append("t", "FROM (VALUES (3, 'c', 30), (4, 'd', NULL)) v(id, name, n)");
  }

  private ResultWriter merge(String query) {
    return lake.con().sql(query).write().mode(Mode.MERGE).key("ID");
  }

  private ResultWriter replace(String where, String query) {
    return lake.con().sql(query).write().mode(Mode.REPLACE_WHERE).where(where);
  }

  @Test
  void rewritesOnlyTheFilesThatHoldAMatch() {
    WriteResult result = merge("FROM (VALUES ('C', 3), ('z', 0)) v(name, id)").saveAsTable("t");

    assertThat(lake.rows("FROM t ORDER BY id"))
        .containsExactly("0|z|NULL", "1|a|10", "2|b|20", "3|C|30", "4|d|NULL");
    assertThat(lake.actions("t", 2, "remove"))
        .map(remove -> remove.get("path"))
        .containsExactly(lake.actions("t", 1, "add").get(0).get("path"));
    assertThat(result.rowsWritten()).isEqualTo(2);
    assertThat(lake.con().history("t").get(0).operation()).contains("MERGE");
    assertThat(lake.con().history("t").get(0).rows()).hasValue(2);
  }

  @Test
  void insertOnlyRemovesNothing() {
    ResultWriter writer = merge("SELECT unnest([3, 5]) AS id, 'new' AS name").insertOnly();

    writer.saveAsTable("t");

    assertThat(lake.rows("SELECT id, name FROM t WHERE id > 2 ORDER BY id"))
        .containsExactly("3|c", "4|d", "5|new");
    assertThat(lake.actions("t", 2, "remove")).isEmpty();
    assertThat(writer.saveAsTable("t").skipReason()).contains("the table has every key already");
  }

  @Test
  void mergesNewColumnsAndMakesAbsentTables() {
    merge("SELECT 1 AS id, 'x' AS \"new one\"")
        .mergeSchema()
        .property("delta.columnMapping.mode", "name")
        .saveAsTable("t");
    merge("SELECT 1 AS id").saveAsTable("made");
    replace("id = 1", "SELECT 1 AS id").saveAsTable("also");

    assertThat(lake.rows("FROM t WHERE id < 4 ORDER BY id"))
        .containsExactly("1|a|10|x", "2|b|20|NULL", "3|c|30|NULL");
    assertThat(lake.rows("FROM made, also")).containsExactly("1|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT unnest([77, 77, 8]) AS id ; more than once ; 77
      SELECT NULL::INT AS id, 'nobody' AS name ; is NULL in 1 row ; nobody
      SELECT 'x' AS name ; key names ID ; not a column
      SELECT 1.5 AS id ; cannot hold ; 1.5
      SELECT 1 AS id, 2 AS extra ; no column ; extra
      """)
  void refusesABadSource(String query, String problem, String example) throws IOException {
    List<Path> before = lake.contents("t");

    assertThatThrownBy(() -> merge(query).saveAsTable("t"))
        .hasMessageContainingAll(problem, example);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void replaceWhereKeepsRowsForWhichThePredicateIsNull() {
    lake.run(
            lake.task("t", Mode.REPLACE_WHERE, "SET VARIABLE top = 99; SELECT 9 AS id, 25 AS n")
                .where("n BETWEEN $low AND $top -- recent")
                .param("low", 20))
        .orThrow();

    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "4", "9");
  }

  @Test
  void replaceWhereWithNoRowsDeletes() {
    replace("id < 3", "FROM t LIMIT 0").saveAsTable("t");

    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("3", "4");
    assertThat(lake.actions("t", 2, "add")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "NULL"})
  void aNewRowOutsideThePredicateIsAnError(String n) throws IOException {
    List<Path> before = lake.contents("t");

    assertThatThrownBy(
            () -> replace("n > 20", "SELECT 4711 AS id, " + n + " AS n").saveAsTable("t"))
        .hasMessageContainingAll("must match where", "1 row", "4711");
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void optionsMustSuitTheMode() {
    for (SqlTask task :
        List.of(
            Task.sql("t", Mode.MERGE),
            Task.sql("t", Mode.REPLACE_WHERE),
            Task.sql("t", Mode.OVERWRITE).where("true"),
            Task.sql("t", Mode.APPEND).key("id"),
            Task.sql("t", Mode.APPEND).insertOnly(),
            Task.sql("t", Mode.OVERWRITE).batchId("1"))) {
      lake.task("t", task.options().mode(), "FROM t");
      assertThatThrownBy(() -> lake.run(task))
          .isInstanceOf(InvalidPipelineException.class)
          .hasMessageMatching("t: .*[Mm]ode .*");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void equalsDuckDbsOwnStatementsOnRandomData(long seed) {
    var random = new Random(seed);
    Tealrun con = lake.con();
    // Odd seeds map columns, and the higher ones partition.
    String payload = seed % 2 == 1 ? "\"pay load\"" : "payload";
    IntFunction<String> rows =
        salt ->
            ("SELECT range % 20 AS id, 'k' || range // 20 AS k, nullif(hash(range, #, 1) % 4, 0)::INT AS p, {'x': [hash(range, #)::VARCHAR]} AS "
                    + payload
                    + " FROM range(60) WHERE hash(range, #, 2) % 4 = 0")
                .replace("#", String.valueOf(salt));
    for (int file = 0; file < 3; file++) {
      con.sql(rows.apply(random.nextInt(999)))
          .write()
          .mode(Mode.APPEND)
          .partitionBy(seed > 2 ? new String[] {"p"} : new String[0])
          .saveAsTable("real");
    }
    con.sql("CREATE TEMP TABLE model AS FROM real");

    for (int step = 0; step < 9; step++) {
      String source = rows.apply(random.nextInt(999));
      String merge =
          "MERGE INTO model USING (" + source + ") s ON model.id = s.id AND model.k = s.k ";
      if (step % 3 == 0) {
        merge(source).key("id", "k").saveAsTable("real");
        con.sql(merge + "WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT");
      } else if (step % 3 == 1) {
        merge(source).key("k", "id").insertOnly().saveAsTable("real");
        con.sql(merge + "WHEN NOT MATCHED THEN INSERT");
      } else {
        String where =
            "p = "
                + (1 + random.nextInt(3))
                + (random.nextBoolean() ? " OR id < " : " AND id >= ")
                + random.nextInt(10);
        replace(where, "FROM (" + source + ") WHERE " + where).saveAsTable("real");
        con.sql(
            "DELETE FROM model WHERE "
                + where
                + "; INSERT INTO model FROM ("
                + source
                + ") WHERE "
                + where);
      }
      assertThat(lake.rows("FROM real"))
          .as("step " + step)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(lake.rows("FROM model"));
    }
  }
}
