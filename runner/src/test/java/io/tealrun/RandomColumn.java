package io.tealrun;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** A DuckDB type that Delta keeps as it is, and a source of SQL for its values, NULL among them. */
record RandomColumn(String type, Arbitrary<String> nonNull) {
  private static final List<String> NAMES =
      List.of("a", "B", "é", "Order ID", "x.y", "it's", "q\"q", "key", "element", "select");

  Arbitrary<String> values() {
    return Arbitraries.frequencyOf(Tuple.of(5, nonNull), Tuple.of(1, Arbitraries.just("NULL")))
        .map(value -> "(" + value + ")::" + type);
  }

  static Arbitrary<RandomColumn> struct(int depth) {
    return Combinators.combine(
            Arbitraries.shuffle(NAMES), any(depth).list().ofMinSize(1).ofMaxSize(4))
        .as(RandomColumn::struct);
  }

  private static RandomColumn struct(List<String> names, List<RandomColumn> fields) {
    return new RandomColumn(
        IntStream.range(0, fields.size())
            .mapToObj(i -> identifier(names.get(i)) + " " + fields.get(i).type())
            .collect(joining(", ", "STRUCT(", ")")),
        Combinators.combine(fields.stream().map(RandomColumn::values).toList())
            .as(
                values ->
                    IntStream.range(0, values.size())
                        .mapToObj(i -> string(names.get(i)) + ": " + values.get(i))
                        .collect(joining(", ", "{", "}"))));
  }

  private static Arbitrary<RandomColumn> any(int depth) {
    return depth == 0
        ? scalar()
        : Arbitraries.oneOf(
            List.of(
                scalar(),
                struct(depth - 1),
                any(depth - 1).map(RandomColumn::list),
                any(depth - 1).map(RandomColumn::map)));
  }

  private RandomColumn list() {
    return new RandomColumn(type + "[]", values().list().ofMaxSize(3).map(List::toString));
  }

  private RandomColumn map() {
    return new RandomColumn(
        "MAP(VARCHAR, " + type + ")",
        values()
            .list()
            .ofMaxSize(2)
            .map(
                values ->
                    IntStream.range(0, values.size())
                        .mapToObj(i -> "'k" + i + "': " + values.get(i))
                        .collect(joining(", ", "MAP {", "}"))));
  }

  /** Any of these can be a partition column. */
  static Arbitrary<RandomColumn> scalar() {
    Arbitrary<String> text =
        Arbitraries.of("a", "A", " ", "'", "%", "/", "\\", "=", "é", "😀", "\n", "NULL")
            .list()
            .ofMinSize(1)
            .ofMaxSize(40)
            .map(parts -> String.join("", parts));
    Arbitrary<String> special = Arbitraries.of("nan", "inf", "-inf", "-0.0", "1e-30");
    return Arbitraries.of(
        quoted("BOOLEAN", Arbitraries.of(true, false)),
        quoted("TINYINT", Arbitraries.bytes()),
        quoted("SMALLINT", Arbitraries.shorts()),
        quoted("INTEGER", Arbitraries.integers()),
        quoted("BIGINT", Arbitraries.longs()),
        quoted(
            "FLOAT",
            Arbitraries.oneOf(List.of(special, Arbitraries.floats().map(Object::toString)))),
        quoted(
            "DOUBLE",
            Arbitraries.oneOf(List.of(special, Arbitraries.doubles().map(Object::toString)))),
        quoted("DECIMAL(5,2)", Arbitraries.shorts().map(digits -> BigDecimal.valueOf(digits, 2))),
        quoted(
            "DECIMAL(38,18)",
            Arbitraries.longs().map(digits -> BigDecimal.valueOf(digits, 18).toPlainString())),
        quoted("VARCHAR", text),
        new RandomColumn("BLOB", text.map(value -> "encode(" + string(value) + ")")),
        quoted(
            "DATE", Arbitraries.integers().between(-719_162, 2_932_896).map(LocalDate::ofEpochDay)),
        quoted(
            "TIMESTAMPTZ",
            Arbitraries.longs()
                .between(-62_135_596_800_000_000L, 253_402_300_799_999_999L)
                .map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS))));
  }

  private static RandomColumn quoted(String type, Arbitrary<?> values) {
    return new RandomColumn(type, values.map(value -> string(value.toString())));
  }
}
