package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How far a SET or RESET reaches. */
class SettingsTest {
  @RegisterExtension final TestLake lake = new TestLake();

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
