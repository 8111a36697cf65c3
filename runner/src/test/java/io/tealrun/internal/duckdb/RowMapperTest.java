package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tealrun.Result;
import io.tealrun.TealrunException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RowMapperTest {
  private enum Status {
    OPEN,
    SHIPPED
  }

  private record Line(String sku, int quantity) {
    Line {
      if (quantity < 0) {
        throw new IllegalArgumentException("negative quantity");
      }
    }
  }

  private record Order(
      long orderId,
      Status status,
      Instant placedAt,
      List<Line> lines,
      Map<String, Long> tags,
      Optional<String> note) {}

  private record Box(Line line) {}

  private final Queries db = new Queries();

  @AfterEach
  void leavesNoCursorOpen() {
    assertThat(db.open()).isZero();
  }

  @Test
  void fillsNestedRecordsByName() {
    Result result =
        db.sql(
            """
        SELECT NULL AS note, 'unused' AS extra, 'shipped' AS STATUS, 7 AS "Order ID", MAP {'a': 1} AS tags,
          TIMESTAMPTZ '2024-01-01 00:00:00Z' AS placed_at, [{quantity: 2.0, SKU: 'tea'}] AS lines
        """);
    assertThat(result.list(Order.class))
        .containsExactly(
            new Order(
                7,
                Status.SHIPPED,
                Instant.parse("2024-01-01T00:00:00Z"),
                List.of(new Line("tea", 2)),
                Map.of("a", 1L),
                Optional.empty()));
  }

  @Test
  void aLoneStructIsTheRecordOrOneOfItsComponents() {
    Result result = db.sql("SELECT {sku: 'tea', quantity: 2} AS line");
    assertThat(result.value(Line.class)).isEqualTo(new Line("tea", 2));
    assertThat(result.value(Box.class)).isEqualTo(new Box(new Line("tea", 2)));
  }

  static Stream<Arguments> exact() {
    UUID id = new UUID(1, 2);
    return Stream.of(
        arguments("sum(9007199254740993)", long.class, 9007199254740993L),
        arguments("2.0", int.class, 2),
        arguments("19.99", double.class, 19.99),
        arguments("0.1::DOUBLE", BigDecimal.class, new BigDecimal("0.1")),
        arguments("pow(2, 62)", long.class, 1L << 62),
        arguments("'nan'::FLOAT", double.class, Double.NaN),
        arguments("'" + id + "'", UUID.class, id),
        arguments("'" + id + "'::UUID", String.class, id.toString()),
        arguments(
            "TIMESTAMPTZ '2024-01-01 00:00:00Z'",
            LocalDateTime.class,
            LocalDateTime.parse("2024-01-01T09:00")));
  }

  @ParameterizedTest
  @MethodSource("exact")
  void convertsWhatLosesNothing(String sql, Class<?> type, Object expected) {
    assertThat((Object) db.sql("SELECT " + sql).value(type)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      2.7                     | int
      2147483648              | int
      9007199254740993        | double
      0.12345678901234567890  | double
      0.1::DOUBLE             | float
      'inf'::DOUBLE           | java.math.BigDecimal
      '1'                     | int
      1                       | boolean
      '1-2-3-4-5'             | java.util.UUID
      'someday'               | java.time.DayOfWeek
      TIMESTAMP '2024-01-01'  | java.time.Instant
      """)
  void refusesWhatWouldChangeAValue(String sql, Class<?> type) {
    assertThatThrownBy(() -> db.sql("SELECT " + sql + " AS v").list(type))
        .isInstanceOf(TealrunException.class)
        .hasMessageContainingAll("Column v", "exactly to " + type.getSimpleName());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'a' AS sku WHERE false                 | No column matches Line.quantity among [sku]
      'a' AS sku, 1 quantity, 2 quantity     | [quantity, quantity] all match Line.quantity
      'a' AS sku, NULL AS quantity           | Column quantity holds NULL
      'a' AS sku, -1 AS quantity             | negative quantity
      {sku: 'a', quantity: 1.5} AS line      | Column line.quantity holds 1.5
      """)
  void saysWhyARowDoesNotFitARecord(String sql, String message) {
    assertThatThrownBy(() -> db.sql("SELECT " + sql).list(Line.class))
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining(message);
  }

  @Test
  void mapsKeepColumnOrderAndNulls() {
    Result result = db.sql("SELECT 1 AS z, NULL AS a");
    assertThat(result.maps().get(0).keySet()).containsExactly("z", "a");
    assertThat(result.maps().get(0).values()).containsExactly(1, null);
    assertThat((Object) result.list(Map.class)).isEqualTo(result.maps());
  }

  @Test
  void neverDropsAColumn() {
    Result result = db.sql("SELECT 1 AS id, 2 AS id");
    assertThatThrownBy(result::maps).hasMessageContaining("two columns named id");
    assertThatThrownBy(() -> result.list(int.class)).hasMessageContaining("Select one column");
  }

  @Test
  void oneValueMeansExactlyOne() {
    assertThat(db.sql("SELECT 1").optionalValue(int.class)).contains(1);
    assertThat(db.sql("SELECT NULL").optionalValue(int.class)).isEmpty();
    assertThat(db.sql("FROM range(0)").optionalValue(int.class)).isEmpty();
    assertThatThrownBy(() -> db.value("NULL")).hasMessageContaining("gave NULL");
    assertThatThrownBy(() -> db.value("1 WHERE false")).hasMessageContaining("no row");
    assertThatThrownBy(() -> db.sql("FROM range(2)").optionalValue(int.class))
        .hasMessageContaining("more than one row");
  }
}
