package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every comparison, of every numeric type and UUID, in every position. Some builds of DuckDB get
 * these wrong for 128-bit types. Each value has a rank within its type, and Java compares ranks.
 */
@Tag("stress")
class ComparisonsTest {
  /** More than one of DuckDB's vectors. */
  private static final int ROWS = 2_200;

  private static final int RANKS = 5;

  @RegisterExtension final TestLake lake = new TestLake();

  /** Column {@code a} has one type, and {@code b} and {@code c} the other. */
  private record Types(String left, String right, String ascendingValues) {
    Types(String both, String ascendingValues) {
      this(both, both, ascendingValues);
    }

    String value(String rank, String type) {
      return "(['" + ascendingValues.replace(" ", "', '") + "'][" + rank + " + 1])::" + type;
    }

    @Override
    public String toString() {
      return left + " with " + right;
    }
  }

  private record Row(int i, @Nullable Integer a, int b, int c) {}

  private record Comparison(String sql, Function<Row, @Nullable Boolean> answer) {}

  /**
   * A query of {@code i} and a number {@code v}, in which {@code ?} stands for a comparison.
   *
   * @param expected {@code v} as text, from the row and the comparison's value; null for no row
   */
  private record Position(
      String sql, BiFunction<Row, @Nullable Boolean, @Nullable String> expected) {}

  private static final List<Comparison> COMPARISONS =
      List.of(
          ordering("a = b", sign -> sign == 0),
          ordering("a <> b", sign -> sign != 0),
          ordering("a < b", sign -> sign < 0),
          ordering("a <= b", sign -> sign <= 0),
          ordering("a > b", sign -> sign > 0),
          ordering("a >= b", sign -> sign >= 0),
          of("a BETWEEN b AND c", (a, row) -> row.b() <= a && a <= row.c()),
          of("a NOT BETWEEN b AND c", (a, row) -> a < row.b() || row.c() < a),
          of("a IN (b, c)", (a, row) -> a == row.b() || a == row.c()),
          of("a NOT IN (b, c)", (a, row) -> a != row.b() && a != row.c()),
          new Comparison("a IS DISTINCT FROM b", row -> !Objects.equals(row.a(), row.b())));

  private static final List<Position> POSITIONS =
      List.of(
          value("SELECT i, ? AS v FROM t"),
          value("SELECT i, NOT NOT (?) AS v FROM t"),
          value("SELECT i, CASE WHEN i >= 0 THEN ? END AS v FROM t"),
          value("SELECT i, bool_and(?) AS v FROM t GROUP BY i"),
          value("SELECT i, max(?) OVER (PARTITION BY i) AS v FROM t"),
          value("SELECT unnest(list(i)) AS i, ? AS v FROM t GROUP BY ?"),
          value("SELECT i, list_transform([1], lambda x: ?)[1] AS v FROM t"),
          value("SELECT i, {'k': ?}.k AS v FROM t"),
          value("SELECT i, (SELECT ?) AS v FROM t"),
          flag("SELECT i, coalesce(?, false) AS v FROM t"),
          flag("SELECT i, count(*) FILTER (WHERE ?) AS v FROM t GROUP BY i"),
          flag("SELECT i, NOT ((?) IS NOT TRUE) AS v FROM t"),
          flag("SELECT i, CASE WHEN ? THEN 1 ELSE 0 END AS v FROM t"),
          flag(
              "SELECT i, CASE WHEN ? THEN 2 ELSE 1 END - CASE WHEN ? THEN 1 ELSE 1 - i + i END AS v FROM t"),
          flag("SELECT i, dense_rank() OVER (ORDER BY coalesce(?, false)) - 1 AS v FROM t"),
          filter("FROM t WHERE ?"),
          filter("FROM t WHERE (? AND i >= 0) OR i < 0"),
          filter("FROM t WHERE (?) IS TRUE"),
          filter("FROM t WHERE coalesce(?, false)"),
          filter("FROM t WHERE CASE WHEN i >= 0 THEN i >= 0 AND ? AND i >= 0 END"),
          filter("FROM t GROUP BY i, a, b, c HAVING ?"),
          filter("FROM t QUALIFY ? AND row_number() OVER (PARTITION BY i) = 1"),
          filter("FROM (SELECT i, a FROM t) JOIN (SELECT i AS j, b, c FROM t) ON i = j AND ?"),
          filter("FROM (SELECT i, a FROM t) SEMI JOIN (SELECT i AS j, b, c FROM t) ON i = j AND ?"),
          filter(
              "FROM (SELECT i, a FROM t) WHERE EXISTS (FROM (SELECT i AS j, b, c FROM t) WHERE i = j AND ?)"));

  static Stream<Arguments> typesWithAndWithoutNulls() {
    String signed = "-100 -1 0 1 100";
    String unsigned = "0 1 2 128 255";
    String fractions = "-99.5 -0.5 0 0.5 99.5";
    // These differ in the upper 64 bits, in the lower, and in both.
    String wide = "-18446744073709551617 -1 1 9223372036854775809 18446744073709551617";
    return Stream.of(
            new Types("TINYINT", signed),
            new Types("SMALLINT", signed),
            new Types("INTEGER", signed),
            new Types("BIGINT", signed),
            new Types("HUGEINT", wide),
            new Types("BIGNUM", wide),
            new Types("UTINYINT", unsigned),
            new Types("USMALLINT", unsigned),
            new Types("UINTEGER", unsigned),
            new Types("UBIGINT", unsigned),
            new Types(
                "UHUGEINT", "0 1 9223372036854775809 18446744073709551616 18446744073709551617"),
            new Types("FLOAT", fractions),
            new Types("DOUBLE", fractions),
            new Types("DECIMAL(4,1)", fractions),
            new Types("DECIMAL(9,2)", fractions),
            new Types("DECIMAL(18,2)", fractions),
            new Types("DECIMAL(19,2)", fractions),
            new Types("DECIMAL(38,10)", wide),
            new Types("BIGINT", "UBIGINT", unsigned),
            new Types("DECIMAL(18,2)", "DECIMAL(18,4)", fractions),
            new Types("BIGINT", "DECIMAL(9,2)", signed),
            new Types("INTERVAL", "-1day 0s 1us 1day 2months"),
            new Types(
                "UUID",
                "00000000-0000-0000-0000-000000000001 00000000-0000-0000-8000-000000000000"
                    + " 00000000-0000-0001-0000-000000000001 80000000-0000-0000-0000-000000000001"
                    + " ffffffff-ffff-ffff-ffff-ffffffffffff"))
        .flatMap(types -> Stream.of(Arguments.of(types, false), Arguments.of(types, true)));
  }

  @ParameterizedTest(name = "{0}, NULLs: {1}")
  @MethodSource("typesWithAndWithoutNulls")
  void agreeWithJava(Types types, boolean nulls) {
    List<Row> rows = createTable(types, nulls);
    // One comparison could have its whole statement corrected, so for one type each stands alone.
    List<List<Comparison>> statements =
        types.left().equals("HUGEINT")
            ? COMPARISONS.stream().map(List::of).toList()
            : List.of(COMPARISONS);

    List<String> wrong = new ArrayList<>();
    for (Position position : POSITIONS) {
      statements.forEach(together -> wrong.addAll(wrongAnswers(position, together, rows)));
    }

    assertThat(wrong).isEmpty();
  }

  private List<String> wrongAnswers(Position position, List<Comparison> together, List<Row> rows) {
    List<String> queries =
        together.stream().map(each -> position.sql().replace("?", each.sql())).toList();
    String sql =
        IntStream.range(0, queries.size())
            .mapToObj(
                n ->
                    "SELECT string_agg(coalesce(v::INT::VARCHAR, 'null'), ' ' ORDER BY i), "
                        + n
                        + " FROM ("
                        + queries.get(n)
                        + ")")
            .collect(
                joining(
                    " UNION ALL ", "SELECT answer FROM (", ") AS answers(answer, n) ORDER BY n"));
    List<String> answers = lake.con().sql(sql).list(String.class);
    return IntStream.range(0, queries.size())
        .filter(n -> !expected(position, together.get(n), rows).equals(answers.get(n)))
        .mapToObj(queries::get)
        .toList();
  }

  private static String expected(Position position, Comparison comparison, List<Row> rows) {
    return rows.stream()
        .map(row -> position.expected().apply(row, comparison.answer().apply(row)))
        .filter(Objects::nonNull)
        .collect(joining(" "));
  }

  private List<Row> createTable(Types types, boolean nulls) {
    var random = new Random(128);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      // NULLs are rare, because a run of 64 rows that has none takes a loop of its own.
      Integer a = nulls && i % 150 == 7 ? null : (Integer) random.nextInt(RANKS);
      rows.add(new Row(i, a, random.nextInt(RANKS), random.nextInt(RANKS)));
    }
    String ranks =
        rows.stream()
            .map(row -> row.i() + "," + row.a() + "," + row.b() + "," + row.c())
            .collect(joining(" "));
    lake.con()
        .sql(
            "CREATE TEMP TABLE t AS SELECT ranks[1] AS i, "
                + types.value("ranks[2]", types.left())
                + " AS a, "
                + types.value("ranks[3]", types.right())
                + " AS b, "
                + types.value("ranks[4]", types.right())
                + " AS c FROM (SELECT TRY_CAST(string_split(unnest(string_split('"
                + ranks
                + "', ' ')), ',') AS INT[]) AS ranks)");
    return rows;
  }

  private static Comparison ordering(String sql, IntPredicate sign) {
    return of(sql, (a, row) -> sign.test(a - row.b()));
  }

  private static Comparison of(String sql, BiFunction<Integer, Row, Boolean> unlessNull) {
    return new Comparison(sql, row -> row.a() == null ? null : unlessNull.apply(row.a(), row));
  }

  private static Position value(String sql) {
    return new Position(sql, (row, answer) -> answer == null ? "null" : answer ? "1" : "0");
  }

  /** A position that takes NULL for false. */
  private static Position flag(String sql) {
    return new Position(sql, (row, answer) -> Boolean.TRUE.equals(answer) ? "1" : "0");
  }

  private static Position filter(String from) {
    return new Position(
        "SELECT i, i AS v " + from,
        (row, answer) -> Boolean.TRUE.equals(answer) ? String.valueOf(row.i()) : null);
  }
}
