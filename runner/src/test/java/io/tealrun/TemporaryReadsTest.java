package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Temporary tables and variables remember the table versions that their values came from. */
class TemporaryReadsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private static final String EMPTY = "CREATE TEMP TABLE x (id INT); ";
  private static final String ONE_ROW = "CREATE TEMP TABLE x AS SELECT 1 AS id; ";

  @BeforeEach
  void createTables() {
    lake.overwrite("t", "SELECT 1 AS id");
    lake.overwrite("other", "SELECT 1 AS id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TEMP TABLE x AS FROM t",
        "EXPLAIN ANALYZE CREATE TEMP TABLE x AS FROM test.dbo.t",
        EMPTY + "INSERT INTO x FROM t",
        EMPTY + "INSERT INTO x FROM t; INSERT INTO x FROM other; DELETE FROM x WHERE id < 0",
        EMPTY + "WITH i AS (INSERT INTO x FROM t) SELECT 1; SET threads = 1",
        ONE_ROW + "UPDATE x SET id = (SELECT max(id) FROM t)",
        ONE_ROW + "DELETE FROM x WHERE id NOT IN (FROM t)",
        ONE_ROW + "MERGE INTO x USING t ON x.id = t.id WHEN NOT MATCHED THEN INSERT",
        "CREATE TEMP TABLE y AS FROM t; ALTER TABLE y RENAME TO x",
        "CREATE TEMP TABLE y AS FROM t; CREATE TEMP TABLE x AS FROM y; DROP TABLE y",
        "CREATE TEMP TABLE x AS FROM t; CREATE OR REPLACE TEMP TABLE x AS FROM x",
        "CREATE TEMP TABLE x AS FROM t; CREATE TEMP TABLE IF NOT EXISTS x AS SELECT 1 AS id",
        "CREATE TEMP TABLE y AS FROM t; CREATE VIEW x AS FROM memory.main.y",
        "CREATE TEMP TABLE y AS FROM t; CREATE MACRO m() AS (FROM y); CREATE VIEW x AS SELECT m()",
        "CREATE TEMP TABLE y AS FROM t; CREATE MACRO m(n) AS TABLE FROM query_table(n); CREATE VIEW x AS FROM m('y')",
        "SET VARIABLE v = (FROM t); CREATE TEMP TABLE x AS SELECT $v",
        "CREATE TEMP TABLE y AS FROM t; SET VARIABLE v = (FROM y); CREATE VIEW x AS SELECT getvariable('V')",
        "SET VARIABLE v = (FROM t); SET VARIABLE w = $v; CREATE VIEW x AS SELECT getvariable('' || 'w')"
      })
  void aWriteFromStaleValuesIsRefused(String setup) {
    lake.con().sql(setup).toTable(1);
    anotherWriterAppendsTo("t");

    assertRefused();
  }

  @Test
  void aTaskThatFillsTheConnectionsTableLeavesItsReadsThere() {
    lake.con().sql(EMPTY);
    String sql = "CREATE TABLE own AS FROM t; INSERT INTO x FROM own; SELECT 1 AS n";
    lake.run(lake.task("filler", Mode.OVERWRITE, sql)).orThrow();
    anotherWriterAppendsTo("t");

    assertRefused();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE OR REPLACE TEMP TABLE x AS SELECT max(id) AS id FROM t",
        "DROP TABLE x; CREATE TEMP TABLE x AS SELECT 2 AS id",
        "DELETE FROM x; INSERT INTO x SELECT max(id) FROM t",
        "TRUNCATE x; INSERT INTO x VALUES (2)"
      })
  void aTableThatIsFilledAnewIsTrustedAgain(String refresh) {
    lake.con().sql("CREATE TEMP TABLE x AS FROM t");
    anotherWriterAppendsTo("t");

    lake.con().sql(refresh + "; INSERT INTO t FROM x");

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1", "2", "2");
  }

  @Test
  void onlyAnotherWritersChangeToTheTargetMakesThemStale() {
    lake.con().sql("CREATE TEMP TABLE x AS FROM t JOIN other USING (id)");
    anotherWriterAppendsTo("other");

    lake.con().sql("INSERT INTO t VALUES (5); INSERT INTO t FROM x; CREATE TEMP TABLE y AS FROM x");
    lake.con().sql("INSERT INTO t FROM y");

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1", "1", "1", "5");
  }

  private void anotherWriterAppendsTo(String table) {
    lake.connect(builder -> builder).sql("INSERT INTO " + table + " VALUES (2)");
  }

  private void assertRefused() {
    assertThatThrownBy(() -> lake.con().sql("INSERT INTO t FROM x"))
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1", "2");
  }
}
