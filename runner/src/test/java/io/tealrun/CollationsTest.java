package io.tealrun;

import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write compares text by its bytes, or says that it cannot. */
class CollationsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k COLLATE NOCASE AS k, v FROM %s",
        "SET default_collation = 'nocase'; SELECT k, v FROM %s",
        "SET SESSION default_collation = 'de'; SELECT k, v FROM %s"
      })
  void aQuerysCollationDoesNotReachTheKeys(String script) {
    lake.append("t", "FROM (VALUES ('a', 0), ('B', 0)) v(k, v)");
    lake.append("t", "FROM (VALUES ('A', 0), ('c', 0)) v(k, v)");

    lake.run(
        lake.task(
                "t", Mode.MERGE, script.formatted("(VALUES ('a', 1), ('B', 2), ('b', 3)) v(k, v)"))
            .key("k")
            .check(Check.unique("k")));

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("a|1", "B|2", "b|3", "A|0", "c|0");
  }

  @Test
  void norDoesItReachNestedKeys() {
    lake.append("t", "SELECT {'x': ['a']} AS k, 0 AS v");

    merge("SELECT {'x': ['A' COLLATE NOCASE]} AS k, 1 AS v", "k");

    assertThat(lake.rows("SELECT k.x[1], v FROM t")).containsExactlyInAnyOrder("a|0", "A|1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k COLLATE NOCASE AS k, p COLLATE NOCASE AS p FROM %s",
        "SET default_collation = 'nocase'; FROM %s"
      })
  void norDoesItReachOrderBoundsOrPartitions(String script) {
    lake.run(
        lake.task(
                "t",
                Mode.OVERWRITE,
                script.formatted("(VALUES ('a', 'x'), ('B', 'x'), ('c', 'X')) v(k, p)"))
            .partitionBy("p")
            .sortBy("k"));

    assertThat(lake.actions("t", 0, "add"))
        .map(
            add ->
                add.at("/partitionValues/p").asText()
                    + Json.parse(add.get("stats").asText()).at("/minValues/k").asText())
        .containsExactlyInAnyOrder("xB", "Xc");
    assertThat(lake.rows("SELECT k FROM t WHERE k <> 'c'")).containsExactly("B", "a");
  }

  @Test
  void aDefaultCollationDoesNotWidenWhatIsReplaced() {
    lake.append("t", "FROM (VALUES ('a', 0), ('A', 0)) v(k, v)");

    lake.run(
        lake.task(
                "t",
                Mode.REPLACE_WHERE,
                "SET default_collation = 'nocase'; SELECT 'a' AS k, 1 AS v")
            .where("k = 'a'"));

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("a|1", "A|0");
  }

  @Test
  void aDefaultCollationDoesNotMisleadFileSkipping() {
    lake.append("t", "SELECT unnest(['B', 'a']) AS k");
    lake.append("t", "SELECT 'z' AS k");

    lake.con().sql("SET default_collation = 'nocase'");

    assertThat(lake.rows("FROM t WHERE k COLLATE \"binary\" = 'B'")).containsExactly("B");
  }

  @Test
  void aCollatedColumnIsNotComparedByItsBytes() throws Exception {
    createCollatedTable();
    String query = "SELECT 'abc' AS k, {'x': 'abc'} AS s, 2 AS id";

    assertThatThrownBy(() -> merge(query, "k"))
        .hasMessageContainingAll("key names k", "UTF8_LCASE");
    assertThatThrownBy(() -> merge(query, "s")).hasMessageContainingAll("key names s", "en_CI");
    assertThatThrownBy(() -> writer(query, Mode.APPEND).check(Check.unique("k")).saveAsTable("t"))
        .hasMessageContainingAll("unique names k", "UTF8_LCASE");
    assertThatThrownBy(() -> writer(query, Mode.REPLACE_WHERE).where("k = 'abc'").saveAsTable("t"))
        .hasMessageContainingAll("where names k", "UTF8_LCASE");
    assertThatThrownBy(
            () -> writer(query, Mode.REPLACE_WHERE).where("s.x = 'abc'").saveAsTable("t"))
        .hasMessageContainingAll("where names x", "en_CI");

    assertThatThrownBy(
            () -> writer(query, Mode.REPLACE_WHERE).where("k.trim() = 'abc'").saveAsTable("t"))
        .hasMessageContainingAll("where names k", "UTF8_LCASE");

    writer(query, Mode.REPLACE_WHERE).where("k COLLATE NOCASE = 'abc'").saveAsTable("t");
    assertThat(lake.rows("SELECT k, id FROM t")).containsExactly("abc|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t WHERE k <> 'abc'",
        "DELETE FROM t WHERE id NOT IN (SELECT id FROM t AS x WHERE x.k = 'abc')",
        "DELETE FROM u WHERE k NOT IN (SELECT k FROM t)",
        "DELETE FROM u WHERE k NOT IN (SELECT * EXCLUDE (s, id) FROM t)",
        "DELETE FROM u WHERE NOT EXISTS (FROM u AS x NATURAL JOIN t)",
        "MERGE INTO u USING t ON u.k = t.k WHEN NOT MATCHED BY SOURCE THEN DELETE",
        "MERGE INTO u USING (FROM t) x USING (k) WHEN NOT MATCHED BY SOURCE THEN DELETE",
        "MERGE INTO u USING (SELECT DISTINCT k FROM t) x ON false WHEN NOT MATCHED THEN INSERT",
        "MERGE INTO u USING (FROM u EXCEPT SELECT k FROM t) x ON false WHEN NOT MATCHED THEN INSERT"
      })
  void aStatementDoesNotCompareOneByItsBytesInAnyTable(String statement) throws Exception {
    createCollatedTable();
    lake.append("u", "SELECT 'abc' AS k");

    assertThatThrownBy(() -> lake.con().sql(statement))
        .hasMessageContainingAll("names k", "UTF8_LCASE");
  }

  @Test
  void aStatementMayCopyOneOrSayHowToCompareIt() throws Exception {
    createCollatedTable();

    lake.con()
        .sql(
            """
        MERGE INTO t USING (SELECT 'abc' AS k, id + 1 AS id FROM t WHERE k IS NOT NULL AND EXISTS (FROM t)) x
          ON t.k COLLATE NOCASE = x.k
          WHEN MATCHED THEN UPDATE SET k = x.k, s = t.s, id = x.id
          WHEN NOT MATCHED THEN INSERT (k) VALUES (k)""");

    assertThat(lake.rows("SELECT k, id FROM t")).containsExactly("abc|2");
  }

  @Test
  void aCheckDoesNotCompareOneByItsBytes() throws Exception {
    createCollatedTable();
    String query = "SELECT 'abc' AS k";

    for (Check check :
        List.of(
            Check.acceptedValues("k", "ABC"),
            Check.references("k", "t.k"),
            Check.sql("FROM $result WHERE k = 'ABC'"))) {
      for (Check.OnFailure action : List.of(Check.OnFailure.FAIL, Check.OnFailure.QUARANTINE)) {
        assertThatThrownBy(
                () -> writer(query, Mode.APPEND).check(check.onFailure(action)).saveAsTable("t"))
            .hasMessageContainingAll("names k", "UTF8_LCASE");
      }
    }
    assertThatThrownBy(
            () -> writer(query, Mode.APPEND).check(Check.references("k", "t.k")).saveAsTable("u"))
        .hasMessageContainingAll("references names k", "UTF8_LCASE");
  }

  @Test
  void aCollatedColumnIsWrittenWithoutBounds() throws Exception {
    createCollatedTable();

    merge("SELECT 'new' AS k, {'x': 'new'} AS s, 1 AS id", "id");

    assertThat(lake.rows("SELECT k, id FROM t")).containsExactly("new|1");
    assertThat(
            Json.parse(lake.actions("t", 1, "add").get(0).get("stats").asText()).get("minValues"))
        .hasToString("{\"id\":1}");
  }

  @Test
  void aCollationFollowsItsColumnIntoAnotherCase() throws Exception {
    createCollatedTable();

    lake.overwrite("t", "SELECT 'new' AS \"K\"");

    assertThat(lake.actions("t", 1, "metaData").get(0).get("schemaString").asText())
        .contains("{\"K\":\"spark.UTF8_LCASE\"}");
  }

  private void createCollatedTable() throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("k", "string", "\"__COLLATIONS\":{\"k\":\"spark.UTF8_LCASE\"}"),
            field("s", struct(field("x", "string", "\"__COLLATIONS\":{\"x\":\"icu.en_CI\"}"))),
            field("id", "integer"));
    table.write("a.parquet", "SELECT 'Abc' AS k, {'x': 'Abc'} AS s, 1 AS id");
    table.commit();
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "\"writerFeatures\":[", "\"writerFeatures\":[\"collations\",\"domainMetadata\","));
  }

  private ResultWriter writer(String query, Mode mode) {
    return lake.con().sql(query).write().mode(mode);
  }

  private void merge(String query, String key) {
    writer(query, Mode.MERGE).key(key).saveAsTable("t");
  }
}
