package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RegisterRecordsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private enum Size {
    SMALL,
    LARGE
  }

  private record Line(String product, BigDecimal price) {}

  private record Order(
      long id,
      boolean paid,
      double weight,
      Size size,
      Optional<String> note,
      UUID key,
      LocalDate day,
      LocalDateTime packed,
      Instant sent,
      Line first,
      List<Line> lines,
      Map<Integer, String> labels) {}

  private record Item(long id) {}

  private record Node(List<Node> children) {}

  @Test
  void recordsComeBackFromADeltaTableUnchanged() {
    var line =
        new Line("it's \"é\"\0\n😀\\", new BigDecimal("12345678901234567890123456789012345.678"));
    List<Order> orders =
        List.of(
            new Order(
                Long.MIN_VALUE,
                true,
                Double.NaN,
                Size.SMALL,
                Optional.empty(),
                new UUID(-1, 2),
                LocalDate.of(1500, 2, 28),
                LocalDateTime.of(1969, 12, 31, 23, 59),
                Instant.parse("2024-03-31T01:30:00.000001Z"),
                line,
                List.of(line, new Line("", new BigDecimal("-0.001"))),
                Map.of(7, "null")),
            new Order(
                Long.MAX_VALUE,
                false,
                0.1 + 0.2,
                Size.LARGE,
                Optional.of("NULL"),
                new UUID(0, 0),
                null,
                null,
                null,
                null,
                List.of(),
                Map.of()));

    lake.con().register("fresh", orders);
    lake.con().sql("FROM fresh").write().mode(Mode.OVERWRITE).saveAsTable("orders");

    assertThat(lake.con().sql("FROM fresh ORDER BY id").list(Order.class)).isEqualTo(orders);
    assertThat(lake.con().sql("FROM orders ORDER BY id").list(Order.class)).isEqualTo(orders);
  }

  @Test
  void otherValuesKeepTheirMeaning() {
    lake.con()
        .register(
            "t",
            List.of(
                Map.of(
                    "bytes",
                    new byte[] {0, '\\', -1},
                    "numbers",
                    new int[] {1, 2},
                    "maybe",
                    OptionalInt.of(3),
                    "never",
                    LocalDate.MAX,
                    "wait",
                    Duration.ofSeconds(90),
                    "noon",
                    LocalTime.NOON,
                    "nothing",
                    Map.of(),
                    "zoned",
                    ZonedDateTime.parse("2024-07-01T12:00+02:00[Europe/Oslo]"),
                    "low",
                    Double.NEGATIVE_INFINITY)));

    assertThat(
            texts(
                "SELECT concat_ws('|', hex(bytes), numbers::VARCHAR, maybe, never, wait, noon, nothing, zoned, low) FROM t"))
        .containsExactly(
            "005CFF|[1, 2]|3|infinity|00:01:30|12:00:00|{}|2024-07-01 10:00:00+00|-inf");
  }

  @Test
  void mapsKeepLateKeysAndWidenNumbers() {
    List<Map<String, ?>> rows = new ArrayList<>(Collections.nCopies(5_000, Map.of("n", 1)));
    rows.add(Map.of("n", new BigDecimal("0.125"), "late", Map.of("a", 1, "b", "x")));

    lake.con().register("t", rows);

    assertThat(texts("SELECT concat_ws('|', sum(n), count(late), max(late.b)) FROM t"))
        .containsExactly("5000.125|1|x");
  }

  @Test
  void aRecordClassGivesAnEmptyListItsColumns() {
    lake.con().register("t", Line.class, List.of());

    assertThat(texts("SELECT column_name || ' ' || column_type FROM (DESCRIBE t)"))
        .containsExactly("product VARCHAR", "price DECIMAL(38,0)");
    assertRefused(List.of(), "Pass the record class");
  }

  @Test
  void badRowsAreNamedAndLeaveTheEarlierTable() {
    lake.con().register("t", List.of(new Item(1)));

    assertRefused(
        List.of(Map.of("a", 1), Map.of("a", "1")),
        "row 2, column a: a java.lang.String does not fit the INTEGER");
    assertRefused(
        List.of(Map.of("a", Map.of("b", new Object()))),
        "row 1, column a.b: a java.lang.Object has no SQL type");
    assertRefused(
        List.of(Map.of("a", Long.MAX_VALUE), Map.of("a", 0.5)),
        "row 2, column a: exact and floating-point");
    assertRefused(
        List.of(Map.of("a", new BigDecimal("1e30")), Map.of("a", new BigDecimal("1e-10"))),
        "row 2, column a: the numbers so far need 31");
    assertRefused(
        List.of(Map.of("a", 1), Map.of("A", 1)), "row 2, column A: an earlier name differs");
    assertRefused(List.of(Map.of("a", "\ud800")), "row 1, column a: the text holds half");
    assertRefused(List.of(Map.of(1, 1)), "row 1: the key 1 is not a String");
    assertRefused(Arrays.asList(new Item(1), null), "row 2 is null");
    assertRefused(List.of(new Node(List.of())), "may not contain itself");
    assertThat(lake.con().sql("FROM t").list(Item.class)).containsExactly(new Item(1));
  }

  @Test
  void namesStayTextAndALakehouseTablesIsRefused() {
    lake.con().register("a\"; --.b", List.of(Map.of("x\" INT, 'y $z ?", "v")));
    assertThat(texts("SELECT \"x\"\" INT, 'y $z ?\" FROM \"a\"\"; --.b\"")).containsExactly("v");

    lake.con().sql("SELECT 1 AS id").write().mode(Mode.OVERWRITE).saveAsTable("t");
    assertRefused(List.of(new Item(2)), "lakehouse");
  }

  @Test
  void aStreamMayReadTheTableThatItReplaces() {
    lake.con().register("t", LongStream.rangeClosed(1, 50_000).mapToObj(Item::new));

    lake.con()
        .register(
            "t", lake.con().sql("FROM t").stream(Item.class).map(item -> new Item(-item.id())));

    assertThat(texts("SELECT sum(id)::VARCHAR FROM t")).containsExactly("-1250025000");
  }

  private void assertRefused(List<?> rows, String message) {
    assertThatThrownBy(() -> lake.con().register("t", rows))
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining(message);
  }

  private List<String> texts(String sql) {
    return lake.con().sql(sql).list(String.class);
  }

  record Flat(
      boolean flag,
      Short small,
      Integer whole,
      long big,
      float single,
      Double wide,
      String text,
      LocalDate day,
      LocalDateTime clock,
      Instant instant,
      UUID id,
      BigDecimal amount,
      Optional<String> maybe,
      List<Integer> list) {}

  @Test
  void aListOfOneClassGivesWhatAnyOtherIterableDoes() {
    List<Flat> rows =
        List.of(
            new Flat(
                true,
                (short) -3,
                4,
                Long.MIN_VALUE,
                -0.0f,
                Double.NaN,
                "a\0'🦆",
                LocalDate.of(-5, 1, 2),
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_999),
                Instant.ofEpochSecond(-1, 1_999),
                new UUID(-1, 2),
                new BigDecimal("-1.50"),
                Optional.of("null"),
                List.of(1)),
            new Flat(
                false,
                null,
                null,
                0,
                0.1f,
                null,
                "",
                LocalDate.MAX,
                LocalDateTime.MIN,
                Instant.MAX,
                null,
                new BigDecimal("1E+20"),
                Optional.empty(),
                List.of()),
            new Flat(
                false,
                null,
                null,
                0,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                Optional.empty(),
                null));
    Iterable<Flat> once = new ArrayDeque<>(rows);
    lake.con().register("listed", rows);
    lake.con().register("iterated", once);

    assertThat(lake.columns("listed")).isEqualTo(lake.columns("iterated"));
    assertThat(lake.con().sql("FROM listed").maps())
        .hasSize(3)
        .isEqualTo(lake.con().sql("FROM iterated").maps());
  }
}
