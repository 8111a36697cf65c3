package io.tealrun;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A condition on Spark's CHAR(n) columns picks the rows that it picks in Spark, or is refused. */
@Tag("interop")
class SparkCharTest {
  private static final List<String> ANSWERED =
      List.of(
          "c = 'a'",
          "'a' = c",
          "c = 'a  '",
          "c = 'a     '",
          "c = ''",
          "c <> 'a'",
          "c < 'ab'",
          "c <= 'a'",
          "c > 'a'",
          "c >= 'abc '",
          "c > 'abcd'",
          "c IN ('a', 'abc')",
          "c NOT IN ('a', 'ab ')",
          "c IN ('a', NULL)",
          "c BETWEEN 'a' AND 'ab'",
          "c IS DISTINCT FROM 'a'",
          "c LIKE 'a'",
          "c LIKE 'a%'",
          "length(c) = 3",
          "c || 'x' = 'a  x'",
          "upper(c) = 'A'",
          "rtrim(c) = 'a'",
          "c = v",
          "v = 'a'",
          "p = 'x'",
          "p IN ('x', 'yy')",
          "p > 'x'",
          "CASE WHEN c = 'ab' THEN true ELSE false END",
          "CASE c WHEN 'ab' THEN true ELSE false END");
  private static final List<String> MAY_BE_REFUSED =
      List.of(
          "c = w",
          "c < w",
          "c = lower('A')",
          "c IN ('a', v)",
          "nullif(c, 'a') IS NULL",
          "coalesce(c, 'a') = 'a'",
          "s.c = 'a'",
          "c = CAST('a' AS STRING)",
          "(c, id) = ('a', 1)");

  /**
   * Spark leaves the literals of these unpadded, though they are defined by the conditions that it
   * is asked.
   */
  private static final Map<String, String> SPELLED_OUT =
      Map.of(
          "c IN ('a', NULL)", "c = 'a' OR c = NULL",
          "c BETWEEN 'a' AND 'ab'", "c >= 'a' AND c <= 'ab'",
          "nullif(c, 'a') IS NULL", "c = 'a' OR c IS NULL");

  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void queriesAndDeletesAgreeWithSpark() {
    lake.sparkScript(
        """
        CREATE TABLE $t (id INT, c CHAR(3), w CHAR(5), v STRING, s STRUCT<c: CHAR(3)>, p CHAR(2)) USING delta PARTITIONED BY (p);
        INSERT INTO $t SELECT id, c, c, c, struct(c), p FROM VALUES (1, 'a', 'x'), (2, 'ab', 'x'), (3, 'abc', 'yy'), (4, '', 'y'), (5, NULL, NULL) AS v(id, c, p);
        """);
    List<String> conditions = Stream.concat(ANSWERED.stream(), MAY_BE_REFUSED.stream()).toList();
    List<JsonNode> inSpark =
        lake.spark(
            IntStream.range(0, conditions.size())
                .mapToObj(
                    i ->
                        "(%s) AS c%s"
                            .formatted(
                                SPELLED_OUT.getOrDefault(conditions.get(i), conditions.get(i)), i))
                .collect(joining(", ", "SELECT id, ", " FROM $t ORDER BY id")));
    var softly = new SoftAssertions();
    for (String condition : conditions) {
      List<Integer> expected =
          inSpark.stream()
              .filter(row -> row.path("c" + conditions.indexOf(condition)).asBoolean())
              .map(row -> row.get("id").asInt())
              .toList();
      for (Function<String, List<Integer>> picker :
          List.<Function<String, List<Integer>>>of(this::selected, this::deleted)) {
        try {
          softly.assertThat(picker.apply(condition)).as(condition).isEqualTo(expected);
        } catch (QueryException refusal) {
          softly.assertThat(refusal).as(condition).hasMessageContaining("rtrim");
          softly.assertThat(condition).isIn(MAY_BE_REFUSED);
        }
      }
    }
    softly.assertAll();
  }

  private List<Integer> selected(String condition) {
    return lake.con()
        .sql("SELECT id FROM t WHERE " + condition + " ORDER BY id")
        .list(Integer.class);
  }

  private List<Integer> deleted(String condition) {
    lake.con().sql("DELETE FROM t WHERE " + condition);
    List<Integer> ids =
        lake.con()
            .sql("SELECT id FROM t VERSION AS OF 1 EXCEPT SELECT id FROM t ORDER BY id")
            .list(Integer.class);
    lake.con().restore("t", 1);
    return ids;
  }
}
