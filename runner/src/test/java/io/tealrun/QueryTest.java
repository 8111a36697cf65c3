package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void withoutATaskFolderOnlyTasksFail() {
    try (var con = Tealrun.connect(lake.folder().resolve("new").toString(), "empty", "dbo")) {
      assertThat(con.sql("SELECT ? + 1", 41).value(Integer.class)).isEqualTo(42);
      assertThatThrownBy(() -> con.run(List.of(Task.sql("t", Mode.APPEND))))
          .hasMessageContaining("task folder");
    }
    assertThat(lake.folder().resolve("new")).doesNotExist();
  }

  @Test
  void seesWhatAnotherConnectionJustCommitted() throws IOException {
    Tealrun other = lake.connect(builder -> builder);
    Result count = other.sql("SELECT count(*) FROM T JOIN dbo.t USING (n)");
    lake.append("t", "SELECT 1 AS n");
    assertThat(count.value(Long.class)).isEqualTo(1);
    lake.append("t", "SELECT 2 AS n");
    assertThat(count.value(Long.class)).isEqualTo(2);

    LocalLocation.deleteTree(lake.tableFolder("t"));
    lake.append("t", "SELECT range AS n FROM range(100)");
    lake.append("t", "SELECT range AS n FROM range(100, 300)");
    assertThat(count.value(Long.class)).isEqualTo(300);
  }

  @Test
  void listsAndDescribesTables() {
    lake.append("sales", "SELECT 1 AS n");
    lake.append("audit.log", "SELECT 'x' AS line");

    assertThat(lake.con().sql("show tables;").list(String.class)).containsExactly("sales");
    assertThat(lake.con().sql("SHOW TABLES FROM audit").list(String.class)).containsExactly("log");
    assertThat(lake.con().sql("SHOW ALL TABLES").maps())
        .map(row -> row.get("schema") + "." + row.get("name"))
        .containsExactly("audit.log", "dbo.sales");
    assertThat(lake.con().sql("DESCRIBE audit.log").maps().get(0))
        .containsEntry("column_type", "VARCHAR");
    assertThat(lake.rows("SELECT table_name FROM information_schema.tables ORDER BY 1"))
        .containsExactly("log", "sales");
    assertThat(lake.rows("FROM query_table('audit.log')")).containsExactly("x");
    assertThatThrownBy(() -> lake.rows("FROM sale")).hasMessageContaining("Did you mean 'sales'?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE memory.kept (n INT)",
        "CREATE OR REPLACE VIEW t AS SELECT 2",
        "BEGIN"
      })
  void refusesWhatWouldOnlySeemToChangeTheLakehouse(String sql) {
    lake.append("t", "SELECT 1 AS n");

    assertThatThrownBy(() -> lake.con().sql(sql))
        .hasMessageMatching("SQL:1: .*(lakehouse table|lost at close|no transactions).*");
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void temporaryObjectsLastAsLongAsTheConnection() {
    Tealrun con = lake.con();
    con.sql(
        "CREATE TEMP TABLE notes (n INT); SET VARIABLE step = [10]; SET TimeZone = 'Asia/Tokyo'");
    assertThat(con.sql("INSERT INTO notes VALUES (?), (2)", 1).value(Long.class)).isEqualTo(2);
    con.sql(
        "CREATE TEMP VIEW v AS SELECT 0 AS n; CREATE OR REPLACE VIEW v AS SELECT sum(n) * getvariable('step')[1] AS n FROM notes");

    assertThat(lake.rows("SELECT n, current_setting('TimeZone') FROM v"))
        .containsExactly("30|Asia/Tokyo");
    assertThatThrownBy(() -> con.sql("CREATE VIEW v AS SELECT 1"))
        .hasMessageContaining("already exists");
    con.sql("DROP VIEW v; DROP TABLE notes");
    assertThat(lake.rows("SHOW TABLES")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "temp", "memory", "system"})
  void aSchemaMayShareANameWithDuckDbsOwn(String schema) {
    lake.append("t", "SELECT 1 AS n");
    lake.append(schema + ".t", "SELECT 2 AS n");

    assertThat(lake.rows("SELECT a.n, b.n FROM " + schema + ".t a, t b")).containsExactly("2|1");
  }

  @Test
  void aTemporaryViewHasNoSchema() {
    assertThatThrownBy(() -> lake.con().sql("CREATE TEMP VIEW audit.v AS SELECT 1"))
        .hasMessageContaining("Name it v.");
  }

  @Test
  void viewsThatReadEachOtherAreAnError() {
    lake.con().sql("CREATE VIEW a AS SELECT 1 AS n; CREATE VIEW b AS FROM a");

    assertThatThrownBy(() -> lake.con().sql("CREATE OR REPLACE VIEW a AS FROM b; FROM a").maps())
        .isInstanceOf(QueryException.class);
  }

  @Test
  void streamsWithoutHoldingTheResultOrTheConnection() {
    try (Stream<Long> endless =
        lake.con().sql("FROM range(1_000_000_000_000)").stream(Long.class)) {
      assertThat(
              endless
                  .limit(3)
                  .map(n -> lake.con().sql("SELECT ? * 2", n).value(Long.class))
                  .toList())
          .containsExactly(0L, 2L, 4L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2_500_000})
  void anErrorInMidStreamIsNotTheEnd(int row) {
    Result failing =
        lake.con().sql("SELECT if(range = ?, error('bad row'), range) FROM range(3_000_000)", row);

    assertThatThrownBy(() -> failing.list(Long.class)).hasMessageContainingAll("SQL:1", "bad row");
  }

  @Test
  void aWriteNeedsAMode() {
    assertThatThrownBy(() -> lake.con().sql("SELECT 1 AS n").write().saveAsTable("t"))
        .hasMessageContaining("mode(");
  }

  @Test
  void aClosedConnectionSaysSo() {
    Result result = lake.con().sql("SELECT 1");
    lake.con().close();

    assertThatThrownBy(result::maps).hasMessage("The connection is closed.");
  }
}
