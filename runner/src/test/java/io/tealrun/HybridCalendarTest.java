package io.tealrun;

import static io.tealrun.ForeignTable.array;
import static io.tealrun.ForeignTable.field;
import static io.tealrun.ForeignTable.map;
import static io.tealrun.ForeignTable.struct;
import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that Spark wrote in its legacy calendar, with {@link GregorianCalendar} as the model. */
class HybridCalendarTest {
  private static final String LEGACY =
      "'org.apache.spark.version': '3.5.1', 'org.apache.spark.legacyDateTime': ''";

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Europe/Oslo", "America/Los_Angeles", "Asia/Kolkata", "+02:00"})
  void datesAndTimesAreReadAsTheyWereWritten(String zoneName) throws Exception {
    ZoneId zone = ZoneId.of(zoneName);
    List<String> stored = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (LocalDateTime time : samples()) {
      long day = Math.floorDiv(hybridMillis(time, ZoneOffset.UTC), 86_400_000);
      stored.add("(" + day + ", " + hybridMillis(time, zone) * 1000 + ")");
      expected.add(
          time.toLocalDate().toEpochDay() + "|" + time.atZone(zone).toEpochSecond() * 1_000_000);
    }
    var table =
        new ForeignTable(
            lake,
            field("d", "date"),
            field("ts", "timestamp"),
            field("nested", map("date", array(struct(field("ts", "timestamp"))))));
    table.write(
        "old.parquet",
        "SELECT DATE '1970-01-01' + n::INT AS d, make_timestamptz(us) AS ts, MAP {d: [{'ts': ts}]} AS nested FROM (VALUES "
            + String.join(", ", stored)
            + ") v(n, us)",
        "KV_METADATA {"
            + LEGACY
            + ", 'org.apache.spark.timeZone': "
            + string(TimeZone.getTimeZone(zone).getID())
            + "}");
    table.commit();

    assertThat(lake.rows("SELECT d - DATE '1970-01-01', epoch_us(ts) FROM t")).isEqualTo(expected);
    assertThat(
            lake.rows(
                "SELECT map_keys(nested)[1] - DATE '1970-01-01', epoch_us(nested[d][1].ts) FROM t"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'org.apache.spark.version': '2.4.8' ; 1500-06-15
      'org.apache.spark.version': '3.5.1' ; 1500-06-25
      'org.apache.spark.version': '3.5.1', 'org.apache.spark.legacyINT96': '' ; 1500-06-25
      """)
  void theFooterTellsTheCalendarOfAllButWallClocks(String keys, String day) throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("d", "date"),
            field("widened", "timestamp_ntz"),
            field("ntz", "timestamp_ntz"));
    table.write(
        "f.parquet",
        "SELECT DATE '1500-06-25' AS d, d AS widened, d::TIMESTAMP AS ntz",
        "KV_METADATA {" + keys + "}");
    table.commit();

    assertThat(lake.rows("FROM t"))
        .containsExactly(day + "|" + day + " 00:00:00|1500-06-25 00:00:00");
  }

  /** The expected values follow from Spark's own tables, whatever this JDK knows of the zone. */
  @ParameterizedTest
  @CsvSource({
    "CET, 1850-01-01 00:00:00, 1850-01-01 00:00:00",
    "Asia/Manila, 1800-01-01 00:00:00, 1800-01-01 23:56:00",
    "Asia/Manila, 1850-01-01 00:00:00, 1849-12-31 23:56:00"
  })
  void aZoneThatHasBeenCorrectedSinceIsReadAsInSpark(String zone, String stored, String read)
      throws Exception {
    var table = new ForeignTable(lake, field("ts", "timestamp"));
    table.write(
        "old.parquet",
        "SELECT '" + stored + "Z'::TIMESTAMPTZ AS ts",
        "KV_METADATA {" + LEGACY + ", 'org.apache.spark.timeZone': " + string(zone) + "}");
    table.commit();

    assertThat(lake.rows("FROM t")).containsExactly(read + "+00");
  }

  /** Statistics hold the true dates, unless they were taken from the footer. */
  @ParameterizedTest
  @ValueSource(strings = {"1500-06-15", "1500-06-25"})
  void filtersFindThemAndRewritesKeepThem(String bound) throws Exception {
    var table = new ForeignTable(lake, field("id", "integer"), field("d", "date"));
    table
        .write(
            "old.parquet",
            "SELECT unnest([1, 2]) AS id, DATE '1500-06-25' AS d",
            "KV_METADATA {" + LEGACY + "}")
        .put(
            "stats",
            "{\"numRecords\":2,\"minValues\":{\"d\":\"%s\"},\"maxValues\":{\"d\":\"%s\"}}"
                .formatted(bound, bound));
    table.write(
        "older.parquet", "SELECT 3 AS id, DATE '0000-12-30' AS d", "KV_METADATA {" + LEGACY + "}");
    table.write("new.parquet", "SELECT 4 AS id, DATE '1500-06-25' AS d");
    table.commit();

    assertThat(lake.rows("SELECT id FROM t WHERE d = '1500-06-15'")).containsExactly("1", "2");
    assertThat(lake.rows("SELECT id FROM t WHERE d >= '0001-01-01' AND d < '1500-06-20'"))
        .containsExactlyInAnyOrder("1", "2", "3");

    lake.con()
        .sql("SELECT 2 AS id, DATE '2024-01-01' AS d")
        .write()
        .mode(Mode.MERGE)
        .key("id")
        .saveAsTable("t");
    lake.con().optimize("t");

    assertThat(lake.rows("FROM t ORDER BY id"))
        .containsExactly("1|1500-06-15", "2|2024-01-01", "3|0001-01-01", "4|1500-06-25");
  }

  /** Both sides of every day at which the calendars drift, and seeded times between. */
  private static List<LocalDateTime> samples() {
    List<LocalDateTime> times = new ArrayList<>();
    for (int year = -400; year <= 1800; year += 100) {
      times.add(LocalDateTime.of(year, 2, 28, 23, 59, 59));
      times.add(LocalDateTime.of(year, 3, 1, 0, 0));
    }
    for (String time :
        List.of(
            "0001-01-01T00:00",
            "1582-10-04T23:59:59",
            "1582-10-15T00:00",
            "1899-12-30T00:00",
            "2024-07-01T12:00")) {
      times.add(LocalDateTime.parse(time));
    }
    new Random(1)
        .longs(200, -63_000_000_000L, -2_209_100_000L)
        .forEach(second -> times.add(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC)));
    return times;
  }

  private static long hybridMillis(LocalDateTime time, ZoneId zone) {
    var calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
    calendar.clear();
    calendar.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return calendar.getTimeInMillis();
  }
}
