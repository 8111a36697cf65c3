package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM old",
        "FROM kept, OLD",
        "FROM kept, dbo.old",
        "FROM kept, query_table('ol' || 'd')",
        "FROM query('FROM kept, ol' || 'd')",
        "FROM kept, query(E'FROM \\x6fld')",
        "FROM kept, through_view",
        "FROM kept, through_macro()",
        "SELECT through_scalar() FROM kept",
        "FROM kept, elsewhere.through_view",
        "FROM kept AT (VERSION => (SELECT n - 1 FROM old))",
        "SELECT one() FROM kept AT (VERSION => (SELECT n - 1 FROM query_table('ol' || 'd')))"
      })
  void aViewThatOutlivedOtherStatementsNeverShowsADroppedTable(String query) throws SQLException {
    lake.overwrite("old", "SELECT 1 AS n");
    lake.overwrite("kept", "SELECT 2 AS m");
    lake.con()
        .sql(
            "CREATE VIEW through_view AS FROM old; CREATE MACRO through_macro() AS TABLE FROM old; CREATE MACRO through_scalar() AS (FROM old); CREATE MACRO one() AS 1");
    if (query.contains("elsewhere")) {
      String file = string(lake.folder().resolve("other.duckdb").toString());
      try (var duckdb = DriverManager.getConnection("jdbc:duckdb:");
          var statement = duckdb.createStatement()) {
        statement.execute(
            "CREATE TABLE old (n INT); ATTACH "
                + file
                + " AS other; CREATE VIEW other.through_view AS FROM old");
      }
      lake.con().sql("ATTACH " + file + " AS elsewhere");
    }
    assertThat(lake.rows("FROM old")).containsExactly("1");
    assertThat(lake.rows("FROM kept")).containsExactly("2");
    lake.connect(builder -> builder).sql("DROP TABLE old");

    assertThatThrownBy(() -> lake.rows(query))
        .isInstanceOf(TealrunException.class)
        .hasMessageNotContaining("parquet");
  }

  @Test
  void aViewThatOutlivedOtherStatementsFollowsItsTable() {
    lake.overwrite("a", "SELECT 1 AS n");
    lake.overwrite("b", "SELECT 2 AS n");
    lake.con().sql("CREATE VIEW v AS FROM a");
    assertThat(lake.rows("FROM v")).containsExactly("1");
    assertThat(lake.rows("FROM b")).containsExactly("2");
    lake.connect(builder -> builder).sql("UPDATE a SET n = 3");

    assertThat(lake.rows("FROM v")).containsExactly("3");
    lake.con().sql("CREATE OR REPLACE VIEW v AS FROM b");
    assertThat(lake.rows("FROM v")).containsExactly("2");
    lake.con().sql("DROP VIEW v");
    assertThatThrownBy(() -> lake.rows("FROM v")).isInstanceOf(TableNotFoundException.class);
    assertThat(lake.rows("SELECT view_name FROM duckdb_views() WHERE NOT internal")).isEmpty();
  }

  @Test
  void droppingOneLeftOverViewLeavesNoOtherStale() {
    lake.overwrite("store", "SELECT 1 AS n");
    lake.overwrite("item", "SELECT 2 AS n");
    lake.overwrite("sale", "SELECT 3 AS n");
    assertThat(lake.rows("SELECT store.n + item.n FROM store, item")).containsExactly("3");
    Tealrun other = lake.connect(builder -> builder);
    other.sql("UPDATE store SET n = 10");
    other.sql("DROP TABLE item");

    assertThat(lake.rows("SELECT n AS store FROM sale")).containsExactly("3");

    assertThatThrownBy(() -> lake.rows("FROM sale, query_table('it' || 'em')"))
        .isInstanceOf(QueryException.class)
        .hasMessageNotContaining("parquet");
    assertThat(lake.rows("FROM store")).containsExactly("10");
  }

  @Test
  void aPragmaListsNoDroppedTable() {
    lake.overwrite("old", "SELECT 1 AS n");
    assertThat(lake.rows("FROM old")).containsExactly("1");
    lake.connect(builder -> builder).sql("DROP TABLE old");

    assertThat(lake.con().sql("PRAGMA show_tables").maps()).isEmpty();
  }

  @Test
  void aMacroThatOutlivedItsTaskFollowsItsTable() {
    lake.overwrite("t", "SELECT 1 AS n");
    lake.run(
        lake.task(
            "maker",
            Mode.OVERWRITE,
            "CREATE MACRO memory.main.latest() AS (FROM t); SELECT 1 AS n"));
    assertThat(lake.rows("FROM t")).containsExactly("1");
    lake.connect(builder -> builder).sql("UPDATE t SET n = 2");

    assertThat(lake.rows("SELECT latest()")).containsExactly("2");
  }

  @Test
  void aNameMayChangeItsCaseBetweenStatements() {
    lake.overwrite("t", "SELECT 1 AS n");

    assertThat(lake.rows("FROM test.dbo.t")).containsExactly("1");
    assertThat(lake.rows("FROM test.dbo.T")).containsExactly("1");
  }

  @Test
  void theViewsOfAMergeDoNotHideATableLater() {
    lake.overwrite("tealrun__source", "SELECT 7 AS id");
    lake.overwrite("t", "SELECT 1 AS id");
    lake.con().sql("SELECT 2 AS id").write().mode(Mode.MERGE).key("id").saveAsTable("t");

    assertThat(lake.rows("FROM tealrun__source")).containsExactly("7");
  }

  @Test
  void eachStatementHasTheConnectionsLatestSettings() {
    lake.overwrite("t", "FROM (VALUES (1), (NULL)) AS v(n)");
    String first = "FROM t ORDER BY n LIMIT 1";
    for (int round = 0; round < 2; round++) {
      lake.con().sql("SET default_null_order = 'nulls_first'");
      assertThat(lake.con().sql(first).maps().get(0)).containsEntry("n", null);
      assertThat(lake.con().sql(first).maps().get(0)).containsEntry("n", null);
      lake.con().sql("RESET default_null_order");
      assertThat(lake.con().sql(first).value(int.class)).isEqualTo(1);
    }
  }

  @Test
  void aPlainSettingLeavesTheDuckDbConnectionInUse() {
    lake.con().sql("SET TimeZone = 'Asia/Tokyo'");
    String which = "SELECT current_database() || ' ' || current_setting('TimeZone')";

    assertThat(lake.rows(which)).isEqualTo(lake.rows(which)).first().asString().endsWith("Tokyo");
  }

  @Test
  void aSessionWithOtherSettingsGetsAnotherDuckDbConnection() {
    String zone = "SELECT current_setting('TimeZone')";
    try (var database =
        new Database(new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()))) {
      try (Session session = database.session(List.of("SET TimeZone = 'Asia/Tokyo'"))) {

        assertThat(session.strings(zone)).containsExactly("Asia/Tokyo");
      }
      try (Session session = database.session()) {
        assertThat(session.strings(zone)).containsExactly("UTC");
      }
    }
  }
}
