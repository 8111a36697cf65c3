package io.tealrun;

import static io.tealrun.ForeignTable.array;
import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.map;
import static io.tealrun.ForeignTable.struct;
import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queries compare Spark's CHAR(n) and collated columns as Spark does, or are refused. */
class SparkTextTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String file;

  @BeforeEach
  void createTables() throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("id", "integer"),
            field("c", "string", "\"__CHAR_VARCHAR_TYPE_STRING\":\"char(3)\""),
            field("d", "string", "\"__CHAR_VARCHAR_TYPE_STRING\":\"char(5)\""),
            field("k", "string", "\"__COLLATIONS\":{\"k\":\"spark.UTF8_LCASE\"}"),
            field(
                "s",
                struct(
                    field("x", "string", "\"__COLLATIONS\":{\"x\":\"icu.en_CI\"}"),
                    field("n", "integer"))),
            field("l", array("string"), "\"__COLLATIONS\":{\"l.element\":\"icu.en_CI\"}"),
            field(
                "m",
                map("string", "string"),
                "\"__CHAR_VARCHAR_TYPE_STRING\":\"map<char(2),string>\""));
    table.write(
        "a.parquet",
        "SELECT 1 AS id, 'a' AS c, 'a' AS d, 'Abc' AS k, {x: 'A', n: 1} AS s, ['A'] AS l");
    table.write(
        "b.parquet",
        "SELECT 2 AS id, 'b' AS c, 'z' AS d, 'abc' AS k, {x: 'a', n: 2} AS s, ['a'] AS l");
    table.commit();
    file =
        string(Files.writeString(lake.folder().resolve("f.csv"), "id,name\n1,x\n2,y\n").toString());
  }

  @Test
  void aLiteralIsPaddedForAChar() {
    lake.overwrite("plain", "SELECT 1 AS id, 'a' AS c");
    sql(
        "CREATE VIEW renamed AS SELECT id, c AS code FROM t; CREATE VIEW dbo.stored AS FROM t WHERE c = 'a'");

    for (String rest :
        List.of(
            "t WHERE c = 'a'",
            "t WHERE 'é' <> c AND 'a     ' = t.c",
            "t WHERE c <> 'b' AND d = 'a'::VARCHAR",
            "t WHERE c <= 'a'",
            "t WHERE c IN ('a', NULL)",
            "t WHERE c NOT IN ['b', 'z']",
            "t WHERE c BETWEEN '' AND 'a'",
            "t WHERE rtrim(c) = 'a' AND rtrim(c) = rtrim(d)",
            "t AT (VERSION => 0) WHERE c = 'a'",
            "table_changes('t', 0) WHERE c = 'a'",
            "renamed WHERE code = 'a'",
            "(SELECT min(id) AS id, c = 'a' AS found FROM t GROUP BY c = 'a' ORDER BY c = 'a') WHERE found",
            "stored",
            "(SELECT id, c FROM t) AS u(id, other) WHERE other = 'a'",
            "t JOIN plain USING (id) WHERE plain.c = 'a' AND t.c = 'a'",
            file + " JOIN t USING (id) WHERE name <> 'z' AND c = 'a'")) {
      assertThat(lake.rows("SELECT id FROM " + rest)).as(rest).containsExactly("1");
    }
  }

  @Test
  void everyKindOfStatementIsPadded() {
    sql(
        """
        CREATE TEMP TABLE kept AS SELECT id FROM t WHERE c = 'a';
        INSERT INTO kept SELECT id + 1 FROM %s JOIN t USING (id) WHERE c = 'a';
        SET VARIABLE found = (SELECT id + 2 FROM t WHERE c = 'a');
        CREATE TABLE u AS FROM kept UNION ALL SELECT getvariable('found');
        INSERT INTO u SELECT id + 3 FROM t WHERE c = 'a';
        DELETE FROM u WHERE id IN (SELECT id FROM t WHERE c = 'a')"""
            .formatted(file));

    assertThat(lake.rows("FROM u")).containsExactlyInAnyOrder("2", "3", "4");
  }

  @Test
  void whatCannotBePaddedIsRefused() {
    sql("CREATE MACRO is_a(x) AS x = 'a'; SET VARIABLE wanted = 'a'");

    for (String rest :
        List.of(
            "WHERE c = d",
            "JOIN (SELECT d AS c FROM t) USING (c)",
            "WHERE is_a(c)",
            "JOIN (SELECT {c: c} AS boxed FROM t) ON boxed.c = 'a'",
            "WHERE c = getvariable('wanted')",
            "WHERE c = lower('A')",
            "WHERE c <> ALL (['a'])",
            "WHERE nullif(c, 'a') IS NULL")) {
      assertThatThrownBy(() -> lake.rows("SELECT id FROM t " + rest), rest)
          .hasMessageContainingAll("c (CHAR(3), in dbo.t)", "rtrim");
    }
  }

  @Test
  void aMergeFromAViewDoesNotCompareUnpadded() {
    sql("CREATE TABLE u AS SELECT 1 AS id; CREATE VIEW v AS FROM t");
    String merge = "MERGE INTO u USING v ON u.id = v.id WHEN MATCHED AND %s = 'a' THEN DELETE";

    assertThatThrownBy(() -> sql(merge.formatted("v.c"))).hasMessageContaining("rtrim");
    sql(merge.formatted("rtrim(v.c)"));

    assertThat(lake.rows("FROM u")).isEmpty();
  }

  @Test
  void aMergeFromAMacroDoesNotCompareUnpadded() {
    sql("CREATE TABLE u AS SELECT 1 AS id; CREATE MACRO all_rows() AS TABLE FROM t");

    assertThatThrownBy(
            () ->
                sql(
                    "MERGE INTO u USING (SELECT m.* FROM all_rows() m JOIN t USING (id)) s ON u.id = s.id WHEN MATCHED AND s.c <> 'a' THEN DELETE"))
        .hasMessageContaining("rtrim");
  }

  @Test
  void aViewMayReadAFile() {
    sql(
        "CREATE VIEW names AS FROM %s; CREATE VIEW named AS FROM t JOIN %1$s USING (id)"
            .formatted(file));
    String script =
        "CREATE TEMP VIEW own AS FROM %s; CREATE TEMP VIEW IF NOT EXISTS own AS SELECT 1; FROM t JOIN own USING (id)";

    lake.run(lake.task("u", Mode.OVERWRITE, script.formatted(file))).orThrow();

    assertThat(lake.rows("SELECT name FROM u")).containsExactlyInAnyOrder("x", "y");
    assertThat(lake.rows("SELECT k, name FROM t JOIN names USING (id) WHERE c = 'a'"))
        .containsExactly("Abc|x");
    assertThatThrownBy(() -> lake.rows("FROM named WHERE k = name"))
        .hasMessageContaining("names k");
  }

  @Test
  void aStatementComparesItsTargetInNoHiddenWay() {
    sql(
        "CREATE MACRO is_a(x) AS x = 'a'; CREATE MACRO not_a(x) AS NOT is_a(x); SET VARIABLE codes = ['a']");

    for (String condition :
        List.of(
            "not_a(c)",
            "NOT c.is_a()",
            "#2 <> 'a'",
            "c NOT IN getvariable('codes')",
            "t['k'] <> 'abc'")) {
      assertThatThrownBy(() -> sql("DELETE FROM t WHERE " + condition), condition)
          .hasMessageMatching("(?s).*(rtrim|COLLATE|by its name).*");
    }
    for (String change :
        List.of("k = upper(replace(k, 'a', ''))", "l = list_filter(l, lambda x: x = 'a')")) {
      assertThatThrownBy(() -> sql("UPDATE t SET " + change), change)
          .hasMessageContaining("COLLATE");
    }
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @Test
  void aStatementMayComputeWithWhatItDoesNotCompare() {
    sql(
        """
   CREATE MACRO tidy(x) AS rtrim(x);
   DELETE FROM t WHERE c <> ALL (['a']);
   UPDATE t SET k = CASE WHEN c = 'a' THEN upper(coalesce(k, '')) || tidy(c) END WHERE length(k) = 3""");

    assertThat(lake.rows("SELECT id, k FROM t")).containsExactly("1|ABCa");
  }

  @Test
  void deleteWhenKnowsATasksOwnView() {
    lake.overwrite("u", "SELECT id, c FROM t");

    lake.run(
            lake.task("u", Mode.MERGE, "CREATE VIEW w AS SELECT id, c FROM t; FROM w")
                .key("id")
                .deleteWhen("c = 'a'"))
        .orThrow();

    assertThat(lake.rows("SELECT id FROM u")).containsExactly("2");
  }

  @Test
  void aBatchDoesNotCompareAComputedValueUnpadded() throws SQLException {
    try (var jdbc = lake.con().dataSource().getConnection();
        var delete = jdbc.prepareStatement("DELETE FROM t WHERE c <> lower(?)")) {
      for (int i = 0; i < 2; i++) {
        delete.setString(1, "A");
        delete.addBatch();
      }

      assertThatThrownBy(delete::executeBatch).hasMessageContainingAll("A batch", "CHAR(3)");
    }
  }

  @Test
  void aComparisonThatNeedsACollationIsRefused() {
    sql("CREATE VIEW renamed AS SELECT k || '!' AS shout FROM t");

    for (String query :
        List.of(
            "FROM t WHERE k = 'abc'",
            "FROM t WHERE k = 'abc' COLLATE NOCASE",
            "FROM t WHERE trim(k) LIKE 'a%'",
            "FROM t ORDER BY k LIMIT 1",
            "SELECT k, count(*) FROM t GROUP BY ALL",
            "SELECT k COLLATE NOCASE, count(*) FROM t GROUP BY ALL",
            "SELECT DISTINCT k FROM t",
            "SELECT count(DISTINCT k) FROM t",
            "SELECT max(k) FROM t",
            "SELECT mode(k) OVER () FROM t",
            "SELECT replace(k, 'a', '') FROM t",
            "SELECT row_number() OVER (PARTITION BY k) FROM t",
            "SELECT 'abc' UNION SELECT k FROM t",
            "SELECT k FROM t EXCEPT ALL SELECT 'abc'",
            "SELECT 1 FROM t JOIN " + file + " ON k = name",
            "SELECT 'ABC' IN (SELECT k FROM t)",
            "SELECT DISTINCT * FROM renamed",
            "SELECT DISTINCT k FROM table_changes('t', 0)",
            "PIVOT (SELECT id, k FROM t) ON id")) {
      assertThatThrownBy(() -> lake.overwrite("u", query), query)
          .hasMessageContainingAll("k (collation spark.UTF8_LCASE, in dbo.t)", "COLLATE");
    }
    assertThatThrownBy(() -> lake.rows("FROM t WHERE s.x = 'a'")).hasMessageContaining("names s (");
    assertThatThrownBy(() -> lake.rows("SELECT list(DISTINCT l) FROM t"))
        .hasMessageContaining("l (collation");
    assertThatThrownBy(() -> lake.rows("FROM t WHERE 'a' IN l"))
        .hasMessageContaining("l (collation");
  }

  @Test
  void whatComparesNoSuchTextRuns() {
    for (String query :
        List.of(
            "FROM t WHERE s.n > 0 AND k IS NOT NULL ORDER BY id",
            "SELECT filename, t.* FROM t JOIN " + file + " USING (id)",
            "SELECT k FROM t WHERE id = 1 UNION ALL SELECT k FROM t WHERE id = 2",
            "SELECT upper(trim(k)) || s.x, coalesce(k, ''), l[1], unnest(l), lag(k) OVER (ORDER BY id) FROM t",
            "SELECT c, count(k), list(k ORDER BY id), arg_max(k, id) FROM t GROUP BY c",
            "SELECT id, (SELECT count(*) FROM range(5) WHERE range < length(k)) FROM t",
            "SELECT a.id FROM t a JOIN t b USING (c)",
            "SELECT DISTINCT k COLLATE \"binary\" FROM t",
            "FROM t WHERE k COLLATE NOCASE = 'ABC' ORDER BY k COLLATE NOCASE")) {
      assertThat(lake.con().sql(query).maps()).as(query).hasSize(2);
    }
    lake.overwrite("copy", "FROM t");
    lake.con().sql("FROM t").write().mode(Mode.MERGE).key("id").saveAsTable("copy");

    assertThat(lake.rows("SELECT k COLLATE NOCASE, count(*) FROM t GROUP BY 1")).hasSize(1);
    assertThat(lake.rows("SELECT id, c, k FROM copy"))
        .containsExactlyInAnyOrder("1|a  |Abc", "2|b  |abc");
    assertThatThrownBy(() -> lake.rows("SELECT typo FROM t")).hasMessageContaining("Binder Error");
  }

  private void sql(String script) {
    lake.con().sql(script);
  }
}
