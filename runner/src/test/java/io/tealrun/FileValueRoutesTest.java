package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A file's values stay as they were typed on their way through typed temporary tables, lists and
 * other names. In the texts, {@code ~} ends a line and {@code `} is a double quote.
 */
class FileValueRoutesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String file(String name, String text) throws IOException {
    Path file = lake.folder().resolve(name);
    Files.writeString(file, text.replace('~', '\n').replace('`', '"'));
    return "'" + file + "'";
  }

  private void sql(String statement) {
    lake.con().sql(statement);
  }

  private List<String> staged(String columns, String insert) {
    sql("CREATE OR REPLACE TEMP TABLE stg (" + columns + ")");
    sql(insert);
    return lake.rows("FROM stg");
  }

  @Test
  void aTemporaryTableRoundsNoValueOfAFile() throws IOException {
    String parquet = "'" + lake.folder().resolve("in.parquet") + "'";
    sql("COPY (SELECT 1 AS id, 19.99 AS n) TO " + parquet);
    for (String file :
        List.of(file("in.csv", "id,n~1,19.99"), file("in.json", "{`id`:1,`n`:19.99}"), parquet)) {
      for (String insert :
          List.of(
              "INSERT INTO stg FROM %s",
              "INSERT INTO stg AS s (n, id) (SELECT n, id FROM %s) RETURNING id",
              "INSERT INTO stg BY NAME SELECT n, id FROM %s ON CONFLICT DO NOTHING",
              "WITH f AS (FROM %s) INSERT INTO stg BY POSITION FROM f")) {
        assertThatThrownBy(() -> staged("id INT UNIQUE, n BIGINT", insert.formatted(file)), insert)
            .isInstanceOf(QueryException.class)
            .hasMessageContainingAll(file.replace("'", ""), "Column n", "19.99");
      }
    }
  }

  @Test
  void anAttachedTableRoundsNoValueOfAFileBehindAView() throws IOException {
    sql("CREATE TEMP VIEW v AS FROM " + file("in.csv", "n~19.99"));
    sql("ATTACH '" + lake.folder().resolve("other.duckdb") + "' AS other");
    sql("CREATE TABLE other.stg (n INT)");
    assertThatThrownBy(() -> sql("INSERT INTO other.stg FROM v"))
        .hasMessageContainingAll("in.csv:2", "19.99");
    assertThat(lake.rows("FROM other.stg")).isEmpty();
  }

  @Test
  void aTaskFailsAtTheLineThatItsTemporaryTableWouldCut() throws IOException {
    String script =
        "CREATE TEMP TABLE stg (d DATE); INSERT INTO stg FROM %s; FROM stg"
            .formatted(file("in.csv", "d~2024-01-05~2024-01-05 17:30:00"));
    RunResult result = lake.con().run(Pipeline.of(List.of(lake.task("t", Mode.APPEND, script))));
    assertThat(result.toJson()).contains("in.csv:3", "DATE cannot hold");
  }

  @Test
  void aTemporaryTableTakesWhatFitsAndWhatIsCast() throws IOException {
    String file = file("in.csv", "id,n,v,l~1,19.99,1.10,`[1,2]`");
    assertThat(staged("id INT, n FLOAT, v TEXT, l INT[]", "INSERT INTO stg FROM " + file))
        .singleElement()
        .asString()
        .startsWith("1|19.99|1.10|");
    assertThat(staged("n INT, d DATE", "INSERT INTO stg SELECT n::INT, NULL FROM " + file))
        .containsExactly("20|NULL");
    assertThat(staged("n INT", "INSERT INTO stg SELECT 19.99")).containsExactly("20");
    assertThatThrownBy(() -> staged("x TEXT", "INSERT INTO stg SELECT v FROM " + file))
        .hasMessageContainingAll("in.csv:2", "types = {'v': 'VARCHAR'}");
  }

  @Test
  void textAndNumbersBesideObjectsStayAsTyped() throws IOException {
    String from = "FROM " + file("in.json", "{`a`:`x`,`p`:{`k`:1.10}}~{`a`:{`b`:1},`p`:[1.10]}");
    lake.append("t", from);
    lake.append("t", from);
    assertThat(lake.rows("SELECT DISTINCT * FROM t"))
        .containsExactlyInAnyOrder("x|{\"k\":1.10}", "{\"b\":1}|[1.10]");
  }

  @Test
  void onlyTheFieldsThatReachATextColumnAreRefused() throws IOException {
    String from = " FROM " + file("in.json", "{`id`:1,`price`:1.10,`half`:0.5,`l`:[1.10,2.50]}");
    sql("CREATE TABLE dbo.t (id INT, x TEXT, xs TEXT[])");
    for (String values : List.of("unnest(l) x, NULL", "l[1], NULL", "NULL, l")) {
      assertThatThrownBy(() -> sql("INSERT INTO t SELECT id, " + values + from), values)
          .hasMessageContainingAll("in.json:1", "types = {'l': 'VARCHAR[]'}");
    }
    for (String query :
        List.of(
            "SELECT p AS x FROM (SELECT price AS p" + from + ")",
            "SELECT 1.5::DOUBLE AS x UNION ALL SELECT price" + from)) {
      assertThatThrownBy(() -> lake.append("t", query), query).hasMessageContaining("Column price");
    }
    for (String value : List.of("1.5::DOUBLE AS x", "2.5::DOUBLE", "half")) {
      sql("INSERT INTO t (id, x) SELECT id, " + value + from);
    }
    assertThat(lake.rows("SELECT x FROM t")).containsExactlyInAnyOrder("1.5", "2.5", "0.5");
  }

  @Test
  void errorsNameTheLineAndTheOption() throws IOException {
    sql("CREATE TABLE dbo.t (s STRUCT(x INT), d DATE)");
    String nested = file("in.json", "{`s`:{`x`:1}}~{`s`:{`x`:1.5}}");
    assertThatThrownBy(() -> lake.append("t", "FROM " + nested)).hasMessageContaining("in.json:2");

    String dates =
        "SELECT unnest(data, recursive := true) FROM read_json("
            + file("d.json", "{`data`:[{`d`:`25/03/2024`}]}");
    assertThatThrownBy(() -> lake.append("t", dates + ")"))
        .hasMessageContainingAll("d.json:1", "types = {'data.d': 'DATE'}", "dateformat")
        .hasMessageNotContaining("widen");
    lake.append("t", dates + ", types = {'data.d': 'DATE'})");
    assertThat(lake.rows("SELECT d FROM t")).containsExactly("2024-03-25");

    String large = file("n.json", "{`ts`:1704448800000}");
    for (String type : List.of("INT", "DECIMAL(9,2)", "TIMESTAMP")) {
      assertThatThrownBy(
              () -> lake.rows("FROM read_json(%s, types = {ts: '%s'})".formatted(large, type)))
          .hasMessageContainingAll("n.json:1: Column ts", "types");
    }
  }

  @Test
  void nanAndInfinityAreReadInAnyLetterCase() throws IOException {
    assertThat(
            lake.rows("FROM " + file("in.json", "{`s`:`\\` nan`,`a`:nan,`b`:inf,`c`:-INFINITY}")))
        .containsExactly("\" nan|nan|inf|-inf");
  }

  @Test
  void aReportHasNoNestedKey() throws IOException {
    sql("CREATE TABLE dbo.n (u STRUCT(\"ann secret.com\" INT))");
    sql("CREATE TABLE dbo.s (x TEXT)");
    String doubtful = "FROM " + file("a.json", "{`u`:{`ann secret.com`:{`d`:`04-01-2024`}}}");
    String noted =
        "SELECT 1 AS n FROM " + file("b.json", "{`u`:{`ann secret.com`:{`d`:`25-01-2024`}}}");
    String number = " FROM " + file("c.json", "{`u`:{`ann secret.com`:1.10}}");
    for (SqlTask task :
        List.of(
            lake.task("a", Mode.APPEND, doubtful),
            lake.task("b", Mode.APPEND, noted),
            lake.task("n", Mode.APPEND, number),
            lake.task("s", Mode.APPEND, "FROM (SELECT u.*" + number + ") AS f(x)"))) {
      Path report = lake.folder().resolve("report.html");
      RunReport.to(report).write(lake.con().run(Pipeline.of(List.of(task))));
      assertThat(Files.readString(report)).contains(" u.…").doesNotContain("secret");
    }
  }
}
