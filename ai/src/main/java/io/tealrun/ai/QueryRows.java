package io.tealrun.ai;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a task's query and the replies to their prompts, in temporary tables of one session.
 * The query is evaluated once, and DuckDB spills what does not fit in its memory.
 */
final class QueryRows {
  private static final String ROWS = "tealrun__ai_rows";
  private static final String STORED = "tealrun__ai_stored";
  private static final String REPLIES = "tealrun__ai_replies";
  private static final String PENDING = "tealrun__ai_pending";
  private static final String MATCHED = "tealrun__ai_matched";
  private static final String JOINED = "tealrun__ai_joined";

  /** The column that numbers the rows, beside those of the query. */
  static final String NUMBER = "tealrun__ai_row";

  /** In place of the digest of a prompt that is NULL. */
  private static final String NO_PROMPT = "none";

  private final Session duckdb;
  private final Output output;
  private final String prompt;
  private final String digest;

  private QueryRows(Session duckdb, Question question) {
    this.duckdb = duckdb;
    this.output = question.output();
    this.prompt = question.prompt().sql(ROWS);
    this.digest = "coalesce(left(sha256(%s), 32), '%s')".formatted(prompt, NO_PROMPT);
  }

  /** Runs the query, and keeps its rows. */
  static QueryRows evaluate(LakehouseSession session, Statement query, Question question) {
    Session duckdb = session.duckdb();
    return session.query(
        query,
        sql -> {
          new ColumnCheck(duckdb, query, sql).against(question);
          duckdb.execute(
              "CREATE TEMP TABLE %s AS SELECT *, row_number() OVER () AS %s FROM (%s\n)"
                  .formatted(ROWS, NUMBER, sql));
          return new QueryRows(duckdb, question);
        });
  }

  /** A query with the columns that the task will write, which a plan can check without a model. */
  static String withoutAnswers(String query, Question question) {
    return "FROM (%s\n) AS prompt SELECT *, %s WHERE %s IS NOT NULL"
        .formatted(
            query,
            question.output().columns(field -> "NULL", "NULL::VARCHAR"),
            question.prompt().sql("prompt"));
  }

  long count() {
    return number("SELECT count(*) FROM " + ROWS);
  }

  /** Takes the stored answers to these rows' prompts, and returns how many there are. */
  long reuse(AnswerStore store) {
    String values =
        IntStream.range(0, output.fields().size())
            .mapToObj(field -> valueColumn(field) + " VARCHAR")
            .collect(joining(", "));
    duckdb.execute(
        "CREATE TEMP TABLE %s (digest VARCHAR, error VARCHAR, %s)".formatted(STORED, values));
    if (count() > 0) {
      try (RowAppender appender = duckdb.appendTo(STORED)) {
        store.forEach(
            (key, content) -> fitting(content).ifPresent(answer -> add(appender, key, answer)));
        appender.flush();
      }
    }
    // Two processes may have stored different answers to one prompt. Every run takes the same one.
    duckdb.execute(
        "CREATE TEMP TABLE %s AS FROM %s WHERE digest IN (SELECT digest FROM (%s)) QUALIFY row_number() OVER (PARTITION BY digest ORDER BY %2$s ASC) = 1"
            .formatted(REPLIES, STORED, digests()));
    duckdb.execute("DROP TABLE " + STORED);
    return number("SELECT count(*) FROM " + REPLIES);
  }

  /** An answer to the same request does not fit if its field has since become narrower. */
  private Optional<Reply> fitting(String content) {
    try {
      return Optional.of(output.read(content));
    } catch (RowFailure e) {
      return Optional.empty();
    }
  }

  /** The number of the first row whose prompt names a column that is NULL. */
  Optional<Long> firstWithoutPrompt() {
    return duckdb
        .list(
            "SELECT %s FROM %s WHERE %s IS NULL ORDER BY 1 ASC LIMIT 1"
                .formatted(NUMBER, ROWS, prompt),
            row -> row.getLong(1))
        .stream()
        .findFirst();
  }

  void failThoseWithoutPrompt(Reply.Failure failure) {
    add(Map.of(NO_PROMPT, failure));
  }

  /** Lists the distinct prompts that have no reply, in the order of their rows, and counts them. */
  long listPending() {
    // Only the rows' numbers, since sorting or grouping long texts takes far more memory.
    duckdb.execute(
        """
        CREATE TEMP TABLE %s AS
        SELECT row_number() OVER (ORDER BY min(number) ASC) - 1 AS place, min(number) AS number
        FROM (%s) ANTI JOIN %s USING (digest) GROUP BY digest
        """
            .formatted(PENDING, digests(), REPLIES));
    return number("SELECT count(*) FROM " + PENDING);
  }

  /** Some of the prompts that were listed, from a place that starts at 0. */
  List<Prompt> pending(long from, int count) {
    List<String> numbers =
        duckdb.strings(
            "SELECT number FROM %s WHERE place >= %s AND place < %s ORDER BY place ASC"
                .formatted(PENDING, from, from + count));
    // The range lets DuckDB skip the rest of the table.
    String sql =
        "SELECT %1$s, %2$s, %3$s FROM %4$s WHERE %1$s BETWEEN %5$s AND %6$s AND %1$s IN (%7$s) ORDER BY 1 ASC"
            .formatted(
                NUMBER,
                digest,
                prompt,
                ROWS,
                numbers.get(0),
                numbers.get(numbers.size() - 1),
                String.join(", ", numbers));
    return duckdb.list(sql, row -> new Prompt(row.getLong(1), row.getString(2), row.getString(3)));
  }

  /** Takes replies by the digests of their prompts. */
  void add(Map<String, Reply> replies) {
    try (RowAppender appender = duckdb.appendTo(REPLIES)) {
      replies.forEach((key, reply) -> add(appender, key, reply));
      appender.flush();
    }
  }

  private void add(RowAppender appender, String key, Reply reply) {
    @Nullable Object[] row = new Object[2 + output.fields().size()];
    row[0] = key;
    if (reply instanceof Reply.Answer answer) {
      System.arraycopy(answer.values().toArray(), 0, row, 2, answer.values().size());
    } else if (reply instanceof Reply.Failure failure) {
      row[1] = failure.reason();
    }
    appender.add(row);
  }

  /** How many rows have a reply, and how many of those a failure. */
  record Tally(long replied, long failed) {}

  /** Lists each row's reply, if it has one, in the order of the rows. */
  Tally match() {
    duckdb.execute(
        """
        CREATE TEMP TABLE %s AS
        SELECT number, replies.* FROM (%s) numbered
        LEFT JOIN %s replies ON numbered.digest IS NOT DISTINCT FROM replies.digest ORDER BY number ASC
        """
            .formatted(MATCHED, digests(), REPLIES));
    return duckdb
        .list(
            "SELECT count(digest), count(error) FROM " + MATCHED,
            row -> new Tally(row.getLong(1), row.getLong(2)))
        .get(0);
  }

  /** A query of the rows that were matched, with the output's columns after their own. */
  String withReplies() {
    String added = output.columns(field -> MATCHED + "." + valueColumn(field), MATCHED + ".error");
    // For a join by key, DuckDB may hash the whole rows, and run out of memory if they are long.
    duckdb.execute(
        """
        CREATE TEMP VIEW %1$s AS
        SELECT %2$s.* EXCLUDE (%3$s), %4$s FROM %2$s POSITIONAL JOIN %5$s
        WHERE CASE WHEN %2$s.%3$s IS NOT DISTINCT FROM %5$s.number THEN %5$s.digest IS NOT NULL
          ELSE error('The rows and their answers are out of step.') END
        """
            .formatted(JOINED, ROWS, NUMBER, added, MATCHED));
    return "FROM " + JOINED;
  }

  /** A query of each row's number and the digest of its prompt. */
  private String digests() {
    return "SELECT %s AS number, %s AS digest FROM %s".formatted(NUMBER, digest, ROWS);
  }

  private static String valueColumn(int field) {
    return "value_" + field;
  }

  private long number(String sql) {
    return duckdb.list(sql, row -> row.getLong(1)).get(0);
  }
}
