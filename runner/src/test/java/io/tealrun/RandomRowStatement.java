package io.tealrun;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Makes random UPDATE, DELETE, TRUNCATE, MERGE and INSERT statements for a table {@code t} with
 * {@link #COLUMNS}. No source has an id twice, and no value needs rounding.
 */
public final class RandomRowStatement {
  public static final String COLUMNS =
      "id BIGINT, p VARCHAR, n INTEGER, \"the text\" VARCHAR, x DOUBLE, s STRUCT(a INTEGER, l VARCHAR[]), day DATE";

  private final Random random;

  public RandomRowStatement(Random random) {
    this.random = random;
  }

  /** A query of some rows, with ids of one range. */
  public String rows() {
    int from = random.nextInt(80);
    return ("SELECT range AS id, ['a', 'b', 'c d', NULL][1 + (hash(range // 7, %1$s) %% 4)::INT] AS p,"
            + " nullif(hash(range, %1$s) %% 9, 0)::INT AS n, ['v', 'V', 'it''s', NULL][1 + range %% 4] AS \"the text\","
            + " (range / 4)::DOUBLE AS x, CASE WHEN range %% 5 > 0 THEN {a: range::INT %% 3, l: ['k', NULL]} END AS s,"
            + " DATE '2024-01-01' + (range // 10)::INT AS day FROM range(%2$s, %3$s)")
        .formatted(random.nextInt(2), from, from + random.nextInt(40));
  }

  public String next() {
    return switch (random.nextInt(20)) {
      case 0 -> pick("TRUNCATE t", "DELETE FROM t WHERE " + predicate());
      case 1, 2, 3 -> "INSERT INTO t " + rows();
      case 4, 5, 6 -> "DELETE FROM t WHERE " + predicate();
      case 7 ->
          "DELETE FROM t USING (%s) u, range(2) WHERE u.id = t.id AND %s"
              .formatted(rows(), predicate());
      case 8, 9, 10 -> "UPDATE t SET %s WHERE %s".formatted(assignments("t"), predicate());
      case 11, 12 ->
          "WITH u AS (%s) UPDATE t SET %s FROM u WHERE u.id = t.id"
              .formatted(rows(), assignments("u"));
      default -> merge();
    };
  }

  private String merge() {
    List<String> clauses = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      clauses.add(
          "WHEN MATCHED%s THEN %s"
              .formatted(
                  condition(i, pick(predicate(), "u.n > t.n")),
                  pick(
                      "DELETE",
                      "UPDATE",
                      "UPDATE BY NAME",
                      "UPDATE SET " + assignments("u"),
                      "DO NOTHING")));
    }
    for (int i = random.nextInt(3); i > 0 || clauses.isEmpty(); i--) {
      clauses.add(
          "WHEN NOT MATCHED%s THEN %s"
              .formatted(
                  condition(i, "n > 4"),
                  pick(
                      "INSERT",
                      "INSERT BY NAME",
                      "INSERT *",
                      "INSERT (id, p) VALUES (id, upper(u.p))")));
    }
    if (random.nextInt(3) == 0) {
      clauses.add(
          "WHEN NOT MATCHED BY SOURCE AND %s THEN %s"
              .formatted(predicate(), pick("DELETE", "UPDATE SET " + assignments("t"))));
    }
    return "MERGE INTO t USING (%s) AS u %s %s"
        .formatted(
            rows(),
            pick(
                "USING (id)",
                "ON t.id = u.id",
                "ON u.id = t.id AND t.p = u.p",
                "ON t.id = u.id + 3",
                "ON t.id = u.id AND " + predicate()),
            String.join(" ", clauses));
  }

  /** Only the last clause of a kind may be without one. */
  private String condition(int clausesLeft, String condition) {
    return clausesLeft > 1 || random.nextBoolean() ? " AND " + condition : "";
  }

  private String assignments(String from) {
    return pick(
            "n = $.n + 1",
            "n = $.n",
            "p = 'b', n = NULL",
            "(n, p) = (7, $.p)",
            "\"the text\" = upper($.\"the text\")",
            "x = -$.x",
            "s = {l: [$.p], a: $.n}",
            "day = '2024-02-01', n = DEFAULT",
            "n = CASE WHEN $.p IS DISTINCT FROM 'a' THEN 1 ELSE (SELECT max(n) FROM t AS o WHERE o.id < $.id) END")
        .replace("$", from);
  }

  private String predicate() {
    return switch (random.nextInt(6)) {
      case 0 -> "(" + term() + " AND " + term() + ")";
      case 1 -> "(" + term() + " OR " + term() + ")";
      case 2 -> "NOT (" + term() + ")";
      default -> term();
    };
  }

  private String term() {
    int id = random.nextInt(100);
    return pick(
        "t.id < " + id,
        "t.id >= " + id,
        "t.id = " + id,
        "t.id BETWEEN " + id + " AND " + (id + 30),
        "t.id % 7 = 0",
        "t.p = 'a'",
        "t.p <> 'b'",
        "t.p IS NULL",
        "t.p IN ('b', 'c d')",
        "t.n > 0",
        "t.n NOT IN (1, NULL)",
        "t.s.a = 1",
        "t.x < 12.5",
        "t.day = '2024-01-0" + (1 + id % 9) + "'",
        "t.\"the text\" = 'v'",
        "t.id IN (SELECT id + 1 FROM t AS o WHERE o.n = 3)");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
