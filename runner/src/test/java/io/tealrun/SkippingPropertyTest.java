package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Random filters give the same rows on a Delta table as on a copy that has no files to skip. */
class SkippingPropertyTest {
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "p", List.of("'a'", "'a b/c%é'", "'it''s'", "'two\n\nlines'", "'z'"),
              "q", List.of("DATE '1969-12-31'", "DATE '2024-02-29'", "DATE '2025-01-01'"),
              "i", List.of("-2147483648", "-1", "0", "7", "2147483647"),
              "f",
                  List.of(
                      "'-inf'::DOUBLE", "-0.0::DOUBLE", "0.1::DOUBLE", "1e300", "'nan'::DOUBLE"),
              "g", List.of("-1e-30::FLOAT", "0.1::FLOAT", "0.7::FLOAT", "16777217::FLOAT"),
              "m",
                  List.of(
                      "-0.001::DECIMAL(30,3)",
                      "0::DECIMAL(30,3)",
                      "123456789012345678901234.567::DECIMAL(30,3)"),
              "s",
                  List.of(
                      "''",
                      "'?'",
                      "'a''b'",
                      "'a\n\nb'",
                      "repeat('x', 31) || '😀a'",
                      "repeat('x', 31) || '😀b'",
                      "'\uFFFD'",
                      "'😀'"),
              "ts",
                  List.of(
                      "TIMESTAMPTZ '1969-12-31 23:59:59.9999Z'",
                      "TIMESTAMPTZ '2024-03-31 01:00:00.0009Z'",
                      "TIMESTAMPTZ '9999-12-31 23:59:59.999999Z'"),
              "b", List.of("true", "false")));
  private static final List<String> ODD_FILTERS =
      List.of(
          "year(q) = 2024",
          "q < TIMESTAMP '2024-02-29 01:00:00'",
          "ts::DATE = '1969-12-31'",
          "i > 0.5",
          "i::BIGINT + 1 > 7",
          "m > 0.0005",
          "g > 0.1::DOUBLE",
          "s LIKE 'x%'",
          "upper(p) = 'A'",
          "nested.i >= 0",
          "nested IS NULL",
          "nested.i IS NULL",
          "b",
          "p < s",
          "i::VARCHAR < '1'",
          "CASE WHEN i > 0 AND b THEN p = 'a' ELSE f < 1 END",
          "s COLLATE NOCASE = 'A''B'",
          "p COLLATE NOCASE = 'Z'");
  private static final List<String> SHAPES =
      List.of(
          "SELECT id FROM @ WHERE %s",
          "SELECT count(*), min(i), max(s) FROM @ WHERE %s",
          "SELECT id FROM @ WHERE %s ORDER BY id LIMIT 3",
          "WITH c AS (FROM @) SELECT id FROM c WHERE %s UNION ALL SELECT -id FROM c WHERE %s",
          "SELECT a.id, b.id FROM (FROM @ WHERE %s) a LEFT JOIN (FROM @ WHERE %s) b USING (i)",
          "SELECT id FROM @ o WHERE %s AND NOT EXISTS (FROM @ WHERE id = o.id + 1 AND %s)",
          "SELECT id, (SELECT count(*) FROM @ WHERE i < o.i) AS below FROM @ o WHERE %s",
          "SELECT id FROM @ WHERE %s AND i NOT IN (SELECT i FROM @ WHERE %s)");

  @RegisterExtension final TestLake lake = new TestLake();
  private final Random random = new Random(20_240_229);

  @Test
  void skippingNeverChangesAnAnswer() {
    for (int file = 0; file < 12; file++) {
      String rows =
          IntStream.range(file * 4, file * 4 + 4)
              .mapToObj(
                  id ->
                      "("
                          + id
                          + ", "
                          + VALUES.keySet().stream().map(this::valueOrNull).collect(joining(", "))
                          + ")")
              .collect(joining(", "));
      String typed =
          "(-1, "
              + VALUES.values().stream().map(values -> values.get(1)).collect(joining(", "))
              + ")";
      lake.con()
          .sql(
              "SELECT *, if(b, {'i': i}, NULL) AS nested FROM (VALUES "
                  + typed
                  + ", "
                  + rows
                  + ") v(id, "
                  + String.join(", ", VALUES.keySet())
                  + ") WHERE id >= 0")
          .write()
          .mode(Mode.APPEND)
          .partitionBy("p", "q")
          .saveAsTable("t");
    }
    lake.con().sql("CREATE TEMP TABLE whole AS FROM t");
    assertThat(lake.rows("SELECT count(*) FROM whole")).containsExactly("48");

    int skipped = 0;
    for (int round = 0; round < 250; round++) {
      String query = pick(SHAPES).formatted(filter(2), filter(1));
      assertThat(
              lake.con()
                  .sql("SELECT r::VARCHAR FROM (" + query.replace("@", "t") + ") r")
                  .list(String.class))
          .as(query)
          .containsExactlyInAnyOrderElementsOf(
              lake.con()
                  .sql("SELECT r::VARCHAR FROM (" + query.replace("@", "whole") + ") r")
                  .list(String.class));
      if (round < 40
          && !lake.con()
              .sql("EXPLAIN " + query.replace("@", "t"))
              .toTable(0)
              .matches("(?s).* (\\d+) of \\1 files read.*")) {
        skipped++;
      }
    }
    assertThat(skipped).as("queries that skipped a file, of 40").isGreaterThan(10);
  }

  private String filter(int depth) {
    String column = pick(List.copyOf(VALUES.keySet()));
    List<String> values = VALUES.get(column);
    return "("
        + switch (random.nextInt(depth == 0 ? 8 : 12)) {
          case 0 -> column + pick(List.of(" IS NULL", " IS NOT NULL"));
          case 1 ->
              column
                  + pick(List.of(" IN (", " NOT IN ("))
                  + pick(values)
                  + ", "
                  + valueOrNull(column)
                  + ")";
          case 2 -> column + " BETWEEN " + pick(values) + " AND " + pick(values);
          case 3 -> pick(ODD_FILTERS);
          case 8, 9 -> filter(depth - 1) + " AND " + filter(depth - 1);
          case 10 -> filter(depth - 1) + " OR " + filter(depth - 1);
          case 11 -> "NOT " + filter(depth - 1);
          default ->
              column
                  + " "
                  + pick(
                      List.of(
                          "=",
                          "=",
                          "<>",
                          "<",
                          "<=",
                          ">",
                          ">=",
                          "IS DISTINCT FROM",
                          "IS NOT DISTINCT FROM"))
                  + " ("
                  + pick(values)
                  + ")";
        }
        + ")";
  }

  private String valueOrNull(String column) {
    return random.nextInt(5) == 0 ? "NULL" : pick(VALUES.get(column));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
