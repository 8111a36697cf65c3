package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A statement sees nothing of the one whose DuckDB connection it takes over. */
class SessionReuseTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aTableIsSeenAsItIsNow() {
    Tealrun other = lake.connect(builder -> builder);
    for (int n = 0; n < 3; n++) {
      other.sql("SELECT ? AS n", n).write().mode(Mode.OVERWRITE).saveAsTable("t");
      assertThat(lake.con().sql("FROM t").value(int.class)).isEqualTo(n);
    }
    other.sql("DROP TABLE t");

    assertThatThrownBy(() -> lake.con().sql("FROM query_table('' || 't')").maps())
        .isInstanceOf(QueryException.class);
    assertThatThrownBy(() -> lake.con().sql("FROM t").maps())
        .isInstanceOf(TableNotFoundException.class);
  }

  @Test
  void anEarlierStatementsViewsAreNotListed() {
    lake.overwrite("other.t", "SELECT 1 AS n");
    assertThat(lake.con().sql("FROM other.t").value(int.class)).isEqualTo(1);

    assertThat(lake.rows("SELECT view_name FROM duckdb_views() WHERE NOT internal")).isEmpty();
  }

  @Test
  void queriesThatDifferOnlyInNumbersEachHaveTheirOwn() {
    lake.overwrite("t", "SELECT 10 AS a, 20 AS b");
    lake.overwrite("t", "SELECT 30 AS a, 40 AS b");

    assertThat(lake.rows("SELECT #1 FROM t AT (VERSION => 0)")).containsExactly("10");
    assertThat(lake.rows("SELECT #2 FROM t AT (VERSION => 1)")).containsExactly("40");
  }

  @Test
  void aUsersNamesDoNotHideTheViewsOfAChange() {
    lake.con().sql("CREATE TABLE numbered AS SELECT range AS id, 0 AS v FROM range(3)");
    for (int n = 0; n < 4; n++) {
      lake.con().sql("CREATE TEMP VIEW \"#" + n + "\" AS SELECT 1 AS id");
    }

    lake.con().sql("UPDATE numbered SET v = 1 WHERE id IN (FROM \"#0\")");
    lake.con()
        .sql("SELECT 2 AS id, 2 AS v")
        .write()
        .mode(Mode.MERGE)
        .key("id")
        .saveAsTable("numbered");

    assertThat(lake.rows("SELECT v FROM numbered ORDER BY id")).containsExactly("0", "1", "2");
  }
}
