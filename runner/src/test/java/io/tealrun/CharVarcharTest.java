package io.tealrun;

import static io.tealrun.ForeignTable.array;
import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.map;
import static io.tealrun.ForeignTable.struct;
import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's CHAR(n) and VARCHAR(n), in a table whose first rows were stored without padding. */
class CharVarcharTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() throws Exception {
    var table =
        new ForeignTable(
                lake,
                declared("c", "string", "char(3)"),
                declared("v", "string", "varchar(3)"),
                declared(
                    "s",
                    struct(field("n", "decimal(5,2)"), field("l", array("string"))),
                    "struct<n:decimal(5,2),l:array<char(2)>>"),
                declared("m", map("string", "string"), "map<char(2),varchar(2)>"),
                declared("p", "string", "char(2)"))
            .partitionedBy("p");
    table
        .write(
            "a.parquet",
            "SELECT 'a' AS c, 'a' AS v, {'n': 1.50::DECIMAL(5,2), 'l': ['é', NULL]} AS s, MAP {'k': 'v'} AS m")
        .withObjectProperty("partitionValues")
        .put("p", "x");
    table
        .write("b.parquet", "SELECT 'b' AS c, 'too long' AS v")
        .withObjectProperty("partitionValues")
        .put("p", "y");
    table.commit();
  }

  @Test
  void charIsReadPadded() {
    assertThat(
            lake.rows(
                "SELECT c, v, s.l[1], s.l[2], m['k '], p FROM t WHERE p = 'x ' AND c = 'a  '"))
        .containsExactly("a  |a|é |NULL|v|x ");
  }

  @Test
  void boundsOfUnpaddedValuesDoNotHideThem() throws IOException {
    String stats = Json.print("{\"minValues\":{\"c\":\"a\"},\"maxValues\":{\"c\":\"a\\t\"}}");
    lake.editCommit(
        "t", 0, log -> log.replace("\"a.parquet\"", "\"a.parquet\",\"stats\":" + stats));

    assertThat(lake.rows("SELECT v FROM t WHERE c = 'a  '")).containsExactly("a");
  }

  @Test
  void charIsStoredPadded() {
    lake.append("t", "SELECT 7 AS c, '😀é ' AS v, {'l': ['z']} AS s, 'z' AS p");

    JsonNode add = lake.actions("t", 1, "add").get(0);
    assertThat(add.at("/partitionValues/p").asText()).isEqualTo("z ");
    assertThat(
            lake.rows(
                "SELECT c, v, s.l[1] FROM read_parquet("
                    + string(lake.tableFolder("t") + "/p=*/*.parquet")
                    + ")"))
        .containsExactly("7  |😀é |z ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'x' AS c, 'much too long' AS v, 'x' AS p ; Column v is VARCHAR(3)
      'x' AS c, 'a   ' AS v, 'x' AS p ; Column v is VARCHAR(3)
      'abcd' AS c, 'x' AS p ; Column c is CHAR(3)
      'x' AS c, 'abc' AS p ; Column p is CHAR(2)
      'x' AS c, {'n': 1::DECIMAL(5,2), 'l': ['abc']} AS s, 'x' AS p ; Column s.l is CHAR(2)
      'x' AS c, MAP {'abc': 'a'} AS m, 'x' AS p ; Column m is CHAR(2)
      'x' AS c, MAP {'a': 'abc'} AS m, 'x' AS p ; Column m is VARCHAR(2)
      """)
  void everyModeRefusesWhatIsTooLong(String columns, String message) {
    String query = "SELECT " + columns;

    assertThatThrownBy(() -> lake.append("t", query)).hasMessageContaining(message);
    assertThatThrownBy(() -> lake.overwrite("t", query)).hasMessageContaining(message);
    assertThatThrownBy(() -> merge(query)).hasMessageContaining(message);
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @Test
  void keysMatchWhateverTheirPadding() {
    merge("FROM (VALUES ('a', 1), ('b ', 2)) v(c, v)");

    assertThat(lake.rows("SELECT c, v, p FROM t"))
        .containsExactlyInAnyOrder("a  |1|x ", "b  |2|y ");
    assertThatThrownBy(() -> merge("SELECT unnest(['a', 'a ']) AS c"))
        .hasMessageContaining("more than once");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p = 'x'",
        "p <> 'y'",
        "'y' > p",
        "p NOT IN ('z', 'y')",
        "p BETWEEN 'a' AND 'x'",
        "p = 'x '",
        "'x' = p",
        "p IN ('é', NULL, 'x')",
        "p IN ['z', 'x']",
        "(p) = E'x'",
        "p = 'x'::VARCHAR",
        "p = ''\n'x'"
      })
  void replaceWhereComparesAsSparkDoes(String where) {
    lake.con()
        .sql("SELECT 'new' AS c, 'x' AS p")
        .write()
        .mode(Mode.REPLACE_WHERE)
        .where(where)
        .saveAsTable("t");

    assertThat(lake.rows("SELECT c, p FROM t")).containsExactlyInAnyOrder("new|x ", "b  |y ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM u WHERE id IN (SELECT 1 FROM t WHERE c = 'a')",
        "DELETE FROM u WHERE id IN (SELECT CASE c WHEN 'a' THEN 1 END FROM dbo.t)",
        "DELETE FROM u USING t AS x WHERE x.c = 'a' AND x.v = u.c",
        "DELETE FROM u USING (FROM t) x(d) WHERE d IN ('a', 'é') AND v = c",
        "DELETE FROM u USING (SELECT * EXCLUDE (c) RENAME (p AS d) FROM t) x WHERE d = 'x' AND c = 'a'",
        "DELETE FROM u USING (SELECT * REPLACE (rtrim(c) AS c) FROM t) x WHERE x.c = 'a' AND id = 1",
        "DELETE FROM u USING table_changes('t', 0) x WHERE x.c = 'a' AND x.v = u.c",
        "WITH t AS (SELECT c AS d, v FROM t WHERE p = 'x') DELETE FROM u USING t WHERE d = 'a' AND v = c",
        "WITH x AS (FROM t UNION ALL FROM t) DELETE FROM u WHERE c IN (SELECT v FROM x WHERE c = 'a')",
        "MERGE INTO u USING t ON u.c = t.v AND t.p = 'x' WHEN MATCHED AND t.c = 'a' THEN DELETE"
      })
  void theTablesThatAStatementReadsAreComparedAsSparkDoes(String statement) {
    lake.append("u", "FROM (VALUES (1, 'a'), (2, 'b')) v(id, c)");

    lake.con().sql(statement);

    assertThat(lake.rows("FROM u")).containsExactly("2|b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = 'new', m = DEFAULT WHERE c = 'a'",
        "UPDATE t SET v = 'new' WHERE v IN (SELECT v FROM t VERSION AS OF 0 x WHERE x.c = 'a')",
        "UPDATE t SET v = 'new' WHERE nullif(c, 'a') IS NULL",
        "UPDATE t SET v = 'new' WHERE v IN (SELECT c FROM u WHERE c = 'a')",
        "UPDATE t SET v = 'new' WHERE EXISTS (FROM t AS x WHERE x.c = 'a' AND x.c = t.c)",
        "UPDATE t SET v = 'new' FROM (SELECT 'a' AS id) c WHERE c.id = 'a' AND p = 'x'",
        "MERGE INTO t USING u ON t.v = u.c WHEN MATCHED THEN UPDATE SET v = if(t.c = 'a', 'new', 'old'), m = NULL",
        "MERGE INTO t USING u ON false WHEN NOT MATCHED AND c = 'a' THEN INSERT (c, v) VALUES (c, 'new')"
      })
  void onlyWhatMeetsACharColumnIsPadded(String statement) {
    lake.append("u", "SELECT 'a' AS c");

    lake.con().sql(statement);

    assertThat(lake.rows("SELECT c FROM t WHERE v = 'new'")).containsExactly("a  ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      DELETE FROM t WHERE c <> lower('A') ; a computed value
      DELETE FROM t WHERE c NOT IN ('b', getvariable('code')) ; a computed value
      DELETE FROM t WHERE c <> trim(' a') ; a computed value
      DELETE FROM t WHERE c <> p ; p, which is CHAR(2)
      DELETE FROM t WHERE c NOT IN ('b', v) ; may or may not be padded
      DELETE FROM t WHERE NOT EXISTS (FROM range(1) WHERE c = 'a') ; may or may not be padded
      MERGE INTO t USING (SELECT p AS c FROM t) s USING (c) WHEN NOT MATCHED BY SOURCE THEN DELETE ; which is CHAR(3)
      """)
  void aComparisonThatCannotBePaddedIsRefused(String statement, String cause) {
    assertThatThrownBy(() -> lake.con().sql(statement))
        .hasMessageContainingAll("compares c", cause, "rtrim(c)");
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT v, c FROM t", "FROM changes('t') SELECT * EXCLUDE (s, m, p)"})
  void deleteWhenComparesASourcesColumnAsSparkDoes(String query) {
    lake.append("u", "SELECT 'a' AS v");

    lake.run(lake.task("u", Mode.MERGE, query).key("v").deleteWhen("c = 'a'").except("c"))
        .orThrow();

    assertThat(lake.rows("FROM u")).containsExactly("too long");
  }

  @Test
  void aStatementThatDuckDbsParserDoesNotTakeAsWrittenIsRefused() {
    assertThatThrownBy(
            () ->
                lake.con()
                    .sql(
                        "DELETE FROM t WHERE NOT EXISTS (FROM t AT (VERSION => 0) x WHERE x.c = 'a')"))
        .hasMessageContaining("not clear how it compares them");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW w AS SELECT c AS code, v FROM t",
        "CREATE VIEW w(code) AS FROM t",
        "CREATE VIEW dbo.inner_view AS FROM t; CREATE VIEW dbo.w(code) AS FROM inner_view"
      })
  void deleteWhenKnowsAColumnThatComesThroughAView(String view) {
    lake.append("u", "SELECT 'a' AS v");
    lake.con().sql(view);

    lake.run(
            lake.task("u", Mode.MERGE, "SELECT v, code FROM w")
                .key("v")
                .deleteWhen("code = 'a'")
                .except("code"))
        .orThrow();

    assertThat(lake.rows("FROM u")).containsExactly("too long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FROM rows_of_t()", "SELECT v, c AS code FROM query_table('t')"})
  void deleteWhenKnowsAColumnThatComesThroughATableFunction(String query) {
    lake.append("u", "SELECT 'a' AS v");
    lake.con().sql("CREATE MACRO rows_of_t() AS TABLE SELECT v, c AS code FROM t");

    lake.run(lake.task("u", Mode.MERGE, query).key("v").deleteWhen("code = 'a'").except("code"))
        .orThrow();

    assertThat(lake.rows("FROM u")).containsExactly("too long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"query('FROM t')", "query_table('t' || '')"})
  void deleteWhenIsRefusedForAColumnThatComputedSqlHides(String source) {
    lake.append("u", "SELECT 'a' AS v");

    RunResult run =
        lake.run(
            lake.task("u", Mode.MERGE, "SELECT v, c FROM " + source)
                .key("v")
                .deleteWhen("c = 'a'")
                .except("c"));

    assertThatThrownBy(run::orThrow).hasMessageContaining("Name the table in the query itself");
    assertThat(lake.rows("FROM u")).containsExactly("a");
  }

  @Test
  void deleteWhenKnowsAColumnThatAViewTakesFromAnotherLakehouse() {
    Tealrun con =
        lake.connect(
            builder ->
                builder.lakehouse("other").attach("first", lake.folder().toString(), "test"));
    con.sql("CREATE TABLE u AS SELECT 'a' AS v; CREATE VIEW dbo.w AS SELECT v, c FROM first.dbo.t");

    con.sql("FROM w")
        .write()
        .mode(Mode.MERGE)
        .key("v")
        .deleteWhen("c = 'a'")
        .except("c")
        .saveAsTable("u");

    assertThat(con.sql("FROM u").list(String.class)).containsExactly("too long");
  }

  @Test
  void checksCompareAsSparkDoes() {
    ResultWriter write = lake.con().sql("SELECT 'x' AS c, 'y' AS p").write().mode(Mode.APPEND);

    write
        .check(Check.acceptedValues("c", "x"))
        .check(Check.references("c", "t.p"))
        .saveAsTable("t");

    assertThatThrownBy(() -> write.check(Check.sql("FROM $result WHERE c = 'x'")).saveAsTable("t"))
        .isInstanceOf(CheckFailedException.class);
  }

  @Test
  void aQuarantineJudgesValuesAsTheyWouldBeStored() {
    lake.con()
        .sql("SELECT unnest(['a', 'd', 'e ', 'f', 'g ']) AS c, 'x' AS p")
        .write()
        .mode(Mode.APPEND)
        .check(Check.unique("c").onFailure(Check.OnFailure.QUARANTINE))
        .check(Check.acceptedValues("c", "a", "d", "e", "g").onFailure(Check.OnFailure.QUARANTINE))
        .check(Check.sql("FROM $result WHERE c = 'g'").onFailure(Check.OnFailure.QUARANTINE))
        .saveAsTable("t");

    assertThat(lake.rows("SELECT c FROM t")).containsExactlyInAnyOrder("a  ", "b  ", "d  ", "e  ");
    assertThat(lake.rows("SELECT c FROM t_quarantine")).containsExactlyInAnyOrder("a", "f", "g ");
  }

  @Test
  void aJdbcBatchComparesAsItsEntriesWould() throws SQLException {
    try (var jdbc = lake.con().dataSource().getConnection();
        var update = jdbc.prepareStatement("UPDATE t SET v = ? WHERE t.c = ?")) {
      for (String code : List.of("a", "b ")) {
        update.setString(1, code);
        update.setString(2, code);
        update.addBatch();
      }
      update.executeBatch();
    }

    assertThat(lake.rows("SELECT c, v FROM t")).containsExactlyInAnyOrder("a  |a", "b  |b ");
  }

  @Test
  void aValueStoredTooLongDoesNotStopARewrite() {
    merge("SELECT 'b' AS c, 'z' AS p");

    assertThat(lake.rows("SELECT v FROM t WHERE p = 'z '")).containsExactly("too long");
  }

  @Test
  void aNewFieldJoinsTheDeclaredType() {
    lake.con()
        .sql("SELECT {'more': 'text'} AS s, 'x' AS p")
        .write()
        .mode(Mode.APPEND)
        .mergeSchema()
        .saveAsTable("t");

    assertThat(lake.commitFile("t", 1))
        .content()
        .contains("struct<n:decimal(5,2),l:array<char(2)>,more:string>");
  }

  @Test
  void columnDefinitionsLiftTheLimit() {
    lake.con()
        .sql(
            "CREATE OR REPLACE TABLE t (v VARCHAR, p VARCHAR); INSERT INTO t VALUES ('much too long', 'x')");

    assertThat(lake.rows("FROM t")).containsExactly("much too long|x");
  }

  private void merge(String query) {
    lake.con().sql(query).write().mode(Mode.MERGE).key("c").saveAsTable("t");
  }

  private static String declared(String name, String type, String sparkType) {
    return field(name, type, "\"__CHAR_VARCHAR_TYPE_STRING\":" + Json.print(sparkType));
  }
}
