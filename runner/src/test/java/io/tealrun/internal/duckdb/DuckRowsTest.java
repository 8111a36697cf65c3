package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DuckRowsTest {
  private final Queries db = new Queries();
  private final TimeZone original = TimeZone.getDefault();

  @BeforeEach
  void moveTheJvmToAZoneWithDaylightSaving() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterEach
  void restoreTheZone() {
    TimeZone.setDefault(original);
    assertThat(db.open()).isZero();
  }

  static Stream<Arguments> values() {
    return Stream.of(
        arguments("TIMESTAMP '2024-03-31 02:30:00'", LocalDateTime.parse("2024-03-31T02:30")),
        arguments("'2024-03-31 02:30:00'::TIMESTAMP_S", LocalDateTime.parse("2024-03-31T02:30")),
        arguments(
            "'2024-03-31 02:30:00.1'::TIMESTAMP_MS", LocalDateTime.parse("2024-03-31T02:30:00.1")),
        arguments(
            "'1969-12-31 23:59:59.123456789'::TIMESTAMP_NS",
            LocalDateTime.parse("1969-12-31T23:59:59.123456789")),
        arguments("TIMESTAMP '1582-10-10 12:00:00'", LocalDateTime.parse("1582-10-10T12:00")),
        arguments(
            "TIMESTAMPTZ '2024-10-27 00:30:00Z'", OffsetDateTime.parse("2024-10-27T09:30+09:00")),
        arguments(
            "TIMESTAMPTZ '2024-10-27 01:30:00Z'", OffsetDateTime.parse("2024-10-27T10:30+09:00")),
        arguments("DATE '1582-10-10'", LocalDate.of(1582, 10, 10)),
        arguments("DATE '0044-03-15 (BC)'", LocalDate.of(-43, 3, 15)),
        arguments("DATE 'infinity'", LocalDate.MAX),
        arguments("DATE '-infinity'", LocalDate.MIN),
        arguments("TIMESTAMP '-infinity'", LocalDateTime.MIN),
        arguments("TIMESTAMPTZ 'infinity'", OffsetDateTime.MAX),
        arguments("TIME '01:02:03.5'", LocalTime.parse("01:02:03.5")),
        arguments("TIMETZ '01:02:03+02'", OffsetTime.parse("01:02:03+02:00")),
        arguments("'{\"a\": 1}'::JSON", "{\"a\": 1}"),
        arguments("'\\x00\\xFF'::BLOB", new byte[] {0, -1}),
        arguments("''::BLOB", new byte[0]),
        arguments("-1.50", new BigDecimal("-1.50")),
        arguments("18446744073709551615::UBIGINT", new BigInteger("18446744073709551615")),
        arguments("[]::INT[]", List.of()),
        arguments("[1, NULL]::INT[2]", Arrays.asList(1, null)),
        arguments("(1, 'a')", Map.of("element1", 1, "element2", "a")),
        arguments(
            "union_value(t := TIMESTAMP '2024-03-31 02:30:00')::UNION(n INT, t TIMESTAMP)",
            LocalDateTime.parse("2024-03-31T02:30")),
        arguments(
            "(TIMESTAMP '2024-03-31 02:30:00')::VARIANT", LocalDateTime.parse("2024-03-31T02:30")));
  }

  @ParameterizedTest
  @MethodSource("values")
  void givesPlainJavaValuesAtAnyDepth(String sql, Object expected) {
    assertThat(db.value(sql)).isEqualTo(expected);

    Map<?, ?> struct = (Map<?, ?>) db.value("{a: MAP {'k': [NULL, " + sql + "]}}");
    List<?> list = (List<?>) ((Map<?, ?>) struct.get("a")).get("k");
    assertThat(list.toArray()).isEqualTo(new Object[] {null, expected});
  }

  @Test
  void keepsMapKeysApartThatTheJvmZoneWouldMerge() {
    assertThat(
            db.value(
                "MAP {TIMESTAMP '2024-03-31 02:30:00': 1, TIMESTAMP '2024-03-31 03:30:00': 2}"))
        .isEqualTo(
            Map.of(
                LocalDateTime.parse("2024-03-31T02:30"),
                1,
                LocalDateTime.parse("2024-03-31T03:30"),
                2));
  }

  @Test
  void readsNestedValuesAcrossChunks() {
    assertThat(db.sql("SELECT {a: [{b: i}, {b: -i}]} FROM range(5000) t(i)").list(Object.class))
        .isEqualTo(
            LongStream.range(0, 5000)
                .mapToObj(i -> Map.of("a", List.of(Map.of("b", i), Map.of("b", -i))))
                .toList());
  }

  @Test
  void streamsAResultTooLargeToHold() {
    try (Stream<Long> numbers = db.sql("FROM range(1000000000000)").stream(long.class)) {
      assertThat(numbers.limit(3).toList()).containsExactly(0L, 1L, 2L);
    }
  }

  @Test
  void anErrorInMidStreamNeverLooksLikeTheEnd() {
    try (Rows rows =
        db.sql("SELECT if(i = 5000000, error('boom'), i) FROM range(6000000) t(i)").rows()) {
      assertThat(rows.next()).isTrue();
      assertThatThrownBy(
              () -> {
                while (rows.next()) {
                  // Reads up to the error.
                }
              })
          .hasMessageContainingAll("Explained", "boom");
      assertThatThrownBy(rows::next).hasMessageContaining("boom");
    }
  }

  @Test
  void refusesUseOutsideARowAndClosesOnce() {
    Rows rows = db.sql("SELECT 1 AS n").rows();
    assertThat(rows.columns()).containsExactly(new Column("n", "INTEGER"));
    assertThatThrownBy(() -> rows.get(0)).hasMessageContaining("no current row");
    assertThat(rows.next()).isTrue();
    assertThatThrownBy(() -> rows.get(1)).hasMessageContaining("no column 1");
    rows.close();
    rows.close();
    assertThatThrownBy(rows::next).hasMessageContaining("closed");
  }

  @Test
  void namesAColumnThatJavaCannotRepresent() {
    assertThatThrownBy(() -> db.value("TIME '24:00:00' AS closing"))
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining("Column closing");
  }
}
