package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How far a user's settings and definitions reach. None reaches tealrun's own SQL. */
class SessionSettingsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET default_order = 'desc'",
        "SET default_null_order = 'nulls_first'",
        "SET default_collation = 'nocase'",
        "SET integer_division = true",
        "SET preserve_insertion_order = false",
        "SET preserve_identifier_case = false",
        "SET binary_as_string = true",
        "SET explain_output = 'all'",
        "SET scalar_subquery_error_on_multiple_rows = false",
        "SET enable_optimizer = false",
        "PRAGMA disable_optimizer",
        "SET disabled_optimizers = 'filter_pushdown'",
        "SET disabled_optimizers = 'filter_pushdown,unused_columns,column_lifetime'"
      })
  void noSettingChangesWhatIsReadOrWritten(String setting) {
    lake.append("s", "SELECT 1 AS Id, 'a' AS v, 'x'::BLOB AS b");
    lake.append("s", "SELECT 2 AS Id, 'B' AS v, 'y'::BLOB AS b");
    lake.append("s", "SELECT 3 AS Id, NULL::TEXT AS v, NULL::BLOB AS b");
    Tealrun con = lake.connect(builder -> builder);

    con.run(
            List.of(
                lake.task("t", Mode.OVERWRITE, setting + "; FROM s WHERE Id >= 2"),
                lake.task("s__merge", Mode.MERGE, setting + "; SELECT 1 AS Id, 'm' AS v").key("Id"),
                lake.task(
                        "s__where",
                        Mode.REPLACE_WHERE,
                        setting + "; SELECT 2 AS Id, 'w' AS v, 'z'::BLOB AS b")
                    .where("Id = 2")))
        .orThrow();
    con.sql(setting);
    assertThat(con.optimize("s").filesRemoved()).isEqualTo(3);

    assertThat(lake.rows("FROM t ORDER BY Id")).containsExactly("2|B|y", "3|NULL|NULL");
    assertThat(lake.rows("FROM s ORDER BY Id")).containsExactly("1|m|x", "2|w|z", "3|NULL|NULL");
    assertThat(lake.columns("t")).isEqualTo(lake.columns("s"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET VARIABLE Änderung = 5; SELECT getvariable('Änderung') | 5
          CREATE TABLE "Ärzte" AS SELECT 5 AS n; SELECT sum(n) FROM (FROM Ärzte UNION ALL FROM ärzte) | 10
          CREATE TABLE Öl.t AS SELECT 5 AS n; FROM Öl.t | 5
          CREATE VIEW Über AS SELECT 1; DROP VIEW Über; CREATE VIEW Über AS SELECT 5; FROM Über | 5
          SET VARIABLE z = 'Asia/Tokyo'; SET TimeZone = getvariable('z'); SET VARIABLE z = 1; SELECT current_setting('TimeZone') | Asia/Tokyo
          SET TimeZone = 'UTC'; SET TIME ZONE 'Asia/Tokyo'; SET TimeZone = 'Europe/Oslo'; SELECT current_setting('TimeZone') | Europe/Oslo
          PRAGMA integer_division = true; SELECT 7 / 2 | 3
          CREATE TEMP TABLE t AS SELECT 1; DROP TABLE IF EXISTS temp.main.t; CREATE TEMP TABLE IF NOT EXISTS t AS SELECT 5; FROM t | 5
          """)
  void aStatementHasItsEffectOnLaterOnes(String script, String expected) {
    assertThat(lake.con().sql(script).maps().get(0).values())
        .map(String::valueOf)
        .containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource({"TABLE, VIEW", "TABLE, TEMP TABLE", "VIEW, VIEW"})
  void aStandInGivesWayToTheConnectionsObject(String existing, String standIn) {
    lake.con().sql("CREATE TEMP " + existing + " v AS SELECT 5 AS n");

    lake.run(
            lake.task(
                "t",
                Mode.APPEND,
                "CREATE " + standIn + " IF NOT EXISTS v AS SELECT 0 AS n; FROM v"))
        .orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("5");
  }

  @Test
  void aViewCannotTakeTheNameOfATemporaryTable() {
    lake.con().sql("CREATE TEMP TABLE v AS SELECT 1");

    assertThatThrownBy(() -> lake.con().sql("CREATE OR REPLACE VIEW v AS SELECT 2"))
        .isInstanceOf(QueryException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET integer_division = true",
        "PRAGMA integer_division = true",
        "SET threads = 1; SET integer_division TO true"
      })
  void aTasksSettingEndsWithTheTask(String setting) {
    lake.run(
            lake.task("a", Mode.OVERWRITE, setting + "; SELECT 3 / 2 AS n"),
            lake.task("b", Mode.OVERWRITE, "SELECT 3 / 2 AS n"))
        .orThrow();

    assertThat(lake.rows("SELECT a.n AS a, b.n AS b FROM a, b")).containsExactly("1|1.5");
  }

  @ParameterizedTest
  @CsvSource({
    "RESET TimeZone, Asia/Kolkata",
    "RESET GLOBAL timezone, Asia/Kolkata",
    "SET TIME ZONE DEFAULT, Asia/Kolkata",
    "SET TimeZone = DEFAULT, Asia/Kolkata",
    "SET TIME ZONE 'Europe/Paris', Europe/Paris",
    "SET GLOBAL TimeZone = 'Europe/Paris', Europe/Paris"
  })
  void theTimeZoneIsTheLastOneSetOrElseTheConnections(String statement, String zone) {
    Tealrun con = lake.connect(builder -> builder.timeZone(ZoneId.of("Asia/Kolkata")));
    String query = "SELECT current_setting('TimeZone') AS zone";
    con.sql("SET TimeZone = 'Europe/Oslo'");
    con.run(List.of(lake.task("t", Mode.OVERWRITE, statement + "; " + query))).orThrow();
    con.sql(statement);

    assertThat(con.sql(query).value(String.class)).isEqualTo(zone);
    assertThat(lake.rows("FROM t")).containsExactly(zone);
  }

  @Test
  void aComputedSettingIsTheSameForEveryStatement() {
    lake.con()
        .sql(
            "SET TimeZone = CASE WHEN TIMESTAMPTZ '2024-01-01 00:00+00'::VARCHAR LIKE '%+00' THEN 'Asia/Tokyo' ELSE 'UTC' END");

    for (int round = 0; round < 3; round++) {
      assertThat(lake.rows("SELECT current_setting('TimeZone')")).containsExactly("Asia/Tokyo");
    }
  }
}
