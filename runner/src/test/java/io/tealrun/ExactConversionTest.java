package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two different values never become one on their way into a column. */
class ExactConversionTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      BIGINT ; 7|-7|0|7.0|9007199254740993|1.5e3 ; 7|-7|0|7|9007199254740993|1500
      DECIMAL(25,3) ; 19.90|-0.5|.5|1.2500|12345678901234.567|1.5E-2 ; 19.900|-0.500|0.500|1.250|12345678901234.567|0.015
      DOUBLE ; 19.90|0.30000000000000004|9007199254740992|1e3|-1.5E-7|NaN|-Infinity ; 19.9|0.30000000000000004|9007199254740992.0|1000.0|-1.5e-07|nan|-inf
      FLOAT ; 19.90|16777216|0.1000000 ; 19.9|16777216.0|0.1
      BOOLEAN ; true|FALSE ; true|false
      BLOB ; abc|\\x00\\xFF ; abc|\\x00\\xFF
      DATE ; 2024-02-03|2024/2/4|2024-02-05 00:00:00|2024-02-06T00:00:00.000Z ; 2024-02-03|2024-02-04|2024-02-05|2024-02-06
      TIMESTAMP ; 2024-02-03|2024-02-03T10:00:00.1234560|2024-02-03T11:00:00Z ; 2024-02-03 00:00:00|2024-02-03 10:00:00.123456|2024-02-03 11:00:00
      TIMESTAMPTZ ; 2024-02-03 10:00|2024-02-03T10:00:00+02:00|2024-02-03 10:00:00 Europe/Oslo ; 2024-02-03 10:00:00+00|2024-02-03 08:00:00+00|2024-02-03 09:00:00+00
      """)
  void ordinaryTextConverts(String type, String texts, String stored) {
    create(type);
    String list =
        List.of(texts.split("\\|", -1)).stream()
            .map(text -> string(text))
            .collect(joining(", ", "[", ", NULL]"));

    lake.append("t", "SELECT v, [{'x': v}] AS nested FROM unnest(" + list + ") u(v)");

    String[] expected = (stored + "|NULL").split("\\|");
    assertThat(lake.rows("SELECT v FROM t")).containsExactlyInAnyOrder(expected);
    assertThat(lake.rows("SELECT nested[1].x FROM t")).containsExactlyInAnyOrder(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      BIGINT ; 007|-07|00|+7| 7|7 |7.|-0|0x1F|0b11|1_000|12E3|7.5|1.0e-400|1.00000000000000000001e3||9223372036854775808
      DECIMAL(25,3) ; 007.5|+1.5|1_0.5|12E3|1.2345|1.2345e0|123456789012345678901.0001
      DOUBLE ; 007|+7|1_000|12E3|9007199254740993|12345678901234567890|0.1000000000000000000001|1e400|1e-400
      FLOAT ; 007|16777217|0.123456789|1e39
      BOOLEAN ; t|Y|yes|1|no
      BLOB ; \\x41|\\xff
      DATE ; 12-10-11|epoch|2024-02-03 10:00|2024-02-03 00:00:00+02:00|2024-02-03 00:00:00 Asia/Tokyo|2024-02-03 00:00:00.0000001
      TIMESTAMP ; 2024-02-03 10:00:00+02:00|2024-02-03 10:00:00 Europe/Oslo|2024-02-03 10:00:00 PM|24-02-03 10:00|2024-02-03 10:00:00.1234567
      TIMESTAMPTZ ; 2024-03-31 02:30:00 Europe/Oslo|2024-02-03 10:00:00 PM|2024-02-03 10:00:00+99:99|24-02-03 10:00|2024-02-03 10:00:00.1234567Z
      """)
  void textThatWouldChangeIsRefused(String type, String texts) {
    create(type);

    for (String text : texts.split("\\|", -1)) {
      for (String column :
          List.of(string(text) + " AS v", "[{'x': " + string(text) + "}] AS nested")) {
        assertThatThrownBy(() -> lake.append("t", "SELECT " + column), "%s", column)
            .hasMessageContaining("cannot hold " + text + " exactly");
      }
    }
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"'007'", "'007'::ENUM('007')", "'\"007\"'::JSON"})
  void aMergeDoesNotTakeOneKeyForAnother(String key) {
    lake.overwrite("t", "SELECT 7::BIGINT AS id, 'seven' AS v");

    assertThatThrownBy(() -> merge(lake.con(), "SELECT " + key + " AS id, 'other' AS v"))
        .hasMessageContainingAll("Column id is BIGINT", "007");
    assertThat(lake.rows("FROM t")).containsExactly("7|seven");
  }

  @Test
  void keysOfAMapStayApart() {
    lake.overwrite("t", "SELECT MAP {1: 'a'} AS m");

    assertThatThrownBy(() -> lake.append("t", "SELECT MAP {'007': 'a'} AS m"))
        .hasMessageContaining("cannot hold 007");
    assertThatThrownBy(() -> lake.append("t", "SELECT MAP {'7': 'a', '7.0': 'b'} AS m"))
        .hasMessageContaining("unique");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TIMESTAMP '2024-03-31 02:30' AS v",
        "'2024-03-31 02:00:00'::TIMESTAMP_S AS v",
        "'2024-03-31 02:59:59.999999'::TIMESTAMP_NS AS v",
        "'2024-03-31T02:30:00' AS v",
        "[{'x': TIMESTAMP '2024-03-31 02:30'}] AS nested",
        "[{'x': '2024-03-31 02:30'}] AS nested"
      })
  void aTimeThatTheClocksSkipIsRefused(String column) {
    create("TIMESTAMPTZ");

    assertThatThrownBy(
            () -> oslo().sql("SELECT " + column).write().mode(Mode.APPEND).saveAsTable("t"))
        .hasMessageContainingAll("2024-03-31 02:", "does not exist in Europe/Oslo");
  }

  @Test
  void theTimesAroundAChangeOfClocksAreKept() {
    merge(
        oslo(),
        """
        SELECT unnest(['2024-03-31 01:59:59', '2024-03-31 03:00', '2024-10-27 02:30']::TIMESTAMP[]) AS id
        """);

    assertThat(lake.rows("FROM t"))
        .containsExactlyInAnyOrder(
            "2024-03-31 00:59:59+00", "2024-03-31 01:00:00+00", "2024-10-27 01:30:00+00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TIMESTAMPTZ", "VARCHAR"})
  void theTwoInstantsOfARepeatedHourDoNotBecomeOneWallClock(String type) {
    create("TIMESTAMP");
    String both =
        "SELECT unnest(['2024-10-27 02:30:00+02', '2024-10-27 02:30:00+01'])::" + type + " AS v";

    assertThatThrownBy(() -> oslo().sql(both).write().mode(Mode.APPEND).saveAsTable("t"))
        .hasMessageContaining("cannot hold 2024-10-27 02:30:00+02");
  }

  private void create(String type) {
    lake.con()
        .sql("SELECT NULL::%s AS v, NULL::STRUCT(x %s)[] AS nested LIMIT 0".formatted(type, type))
        .write()
        .mode(Mode.OVERWRITE)
        .timestampNtz()
        .saveAsTable("t");
  }

  private Tealrun oslo() {
    return lake.connect(builder -> builder.timeZone(ZoneId.of("Europe/Oslo")));
  }

  private static void merge(Tealrun con, String query) {
    con.sql(query).write().mode(Mode.MERGE).key("id").saveAsTable("t");
  }
}
