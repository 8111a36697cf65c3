package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other engines skip files by these bounds, so each is true or absent. */
@Isolated("changes the JVM's locale and zone")
class WrittenStatisticsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String stats() {
    return lake.actions("t", 0, "add").get(0).get("stats").asText();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1.0::DOUBLE, 'nan']", "[1.0::FLOAT, 'nan']", "[1.0::DOUBLE, 'inf']",
            "[1.0::DOUBLE, '-inf']",
        "[TIMESTAMP '9999-12-31 23:59:59.999999']", "[DATE '10000-01-01']",
            "[DATE '0001-01-01' - 1]", "[repeat('😀', 40)]"
      })
  void aBoundThatCannotBeSpelledIsLeftOut(String values) {
    lake.overwrite("t", "SELECT unnest(" + values + ") AS c");
    assertThat(stats())
        .isEqualTo("{\"numRecords\":" + lake.rows("FROM t").size() + ",\"nullCount\":{\"c\":0}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      TIMESTAMP '2024-01-01 00:00:00.000900' ; "2024-01-01T00:00:00.000Z" ; "2024-01-01T00:00:00.001Z"
      TIMESTAMP '1969-12-31 23:59:59.9995'   ; "1969-12-31T23:59:59.999Z" ; "1970-01-01T00:00:00.000Z"
      0::DECIMAL(32,16)                      ; 0.0000000000000000         ; 0.0000000000000000
      0.0000001::DECIMAL(38,7)               ; 0.0000001                  ; 0.0000001
      repeat('a', 31) || repeat('😀', 300)   ; "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa😀" ; "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"
      """)
  void boundsEncloseTheValue(String value, String min, String max) {
    lake.overwrite("t", "SELECT " + value + " AS c");
    assertThat(stats())
        .contains("\"minValues\":{\"c\":" + min + "}", "\"maxValues\":{\"c\":" + max + "}");
  }

  @ParameterizedTest
  @CsvSource({"tr-TR, Europe/Istanbul", "de-DE, Europe/Berlin", "ar-EG, America/St_Johns"})
  void localeAndZoneChangeNothingStored(String language, String zone) {
    Locale locale = Locale.getDefault();
    TimeZone timeZone = TimeZone.getDefault();
    Locale.setDefault(Locale.forLanguageTag(language));
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      // In Berlin, half past two came twice that night.
      lake.connect(builder -> builder.timeZone(ZoneId.of(zone)))
          .sql(
              "SELECT TIMESTAMPTZ '2024-10-27 01:30:00+00' AS ID, 1.5::DOUBLE AS i, ID AS moment, 2.5 AS n")
          .write()
          .mode(Mode.OVERWRITE)
          .partitionBy("id", "I")
          .saveAsTable("t");
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(timeZone);
    }

    JsonNode add = lake.actions("t", 0, "add").get(0);
    assertThat(add.get("partitionValues"))
        .isEqualTo(
            new ObjectMapper()
                .<JsonNode>valueToTree(Map.of("ID", "2024-10-27T01:30:00.000000Z", "i", "1.5")));
    assertThat(add.get("path").asText())
        .startsWith("ID=2024-10-27T01%253A30%253A00.000000Z/i=1.5/part-00000-");
    assertThat(stats())
        .contains("\"maxValues\":{\"moment\":\"2024-10-27T01:30:00.000Z\",\"n\":2.5}");
  }
}
