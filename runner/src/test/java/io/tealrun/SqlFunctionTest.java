package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlFunctionTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private <T> void assertRoundTrip(Class<T> type, T value) {
    lake.con().function("same", type, type, given -> given.equals(value) ? given : null);

    assertThat(lake.con().sql("SELECT same(?)", value).value(type)).isEqualTo(value);
  }

  @Test
  void everyTypeGoesInAndOut() {
    assertRoundTrip(String.class, "a longer text with 🙂 and \0");
    assertRoundTrip(Boolean.class, true);
    assertRoundTrip(int.class, -7);
    assertRoundTrip(Long.class, Long.MAX_VALUE);
    assertRoundTrip(Float.class, 1.5f);
    assertRoundTrip(Double.class, Double.NaN);
    assertRoundTrip(LocalDate.class, LocalDate.of(1500, 2, 28));
    assertRoundTrip(LocalDateTime.class, LocalDateTime.parse("1969-12-31T23:59:59.000001"));
    assertRoundTrip(Instant.class, Instant.parse("1969-12-31T23:59:59.000001Z"));
    lake.con().function("digits", BigDecimal.class, String.class, BigDecimal::toPlainString);
    assertThat(lake.rows("SELECT digits(12345678901234567890.120)"))
        .containsExactly("12345678901234567890.120");
  }

  @Test
  void rowsComeInBatchesWithoutTheirNulls() {
    var largest = new AtomicInteger();
    lake.con()
        .function(
            "twice",
            SqlFunction.ofBatch(
                Long.class,
                Long.class,
                values -> {
                  largest.accumulateAndGet(values.size(), Math::max);
                  return values.stream().map(value -> value % 7 == 0 ? null : 2 * value).toList();
                }));

    lake.overwrite(
        "t", "SELECT range AS id, twice(if(range % 3 = 0, NULL, range)) AS n FROM range(100000)");

    assertThat(
            lake.rows("FROM t WHERE n IS DISTINCT FROM if(id % 3 = 0 OR id % 7 = 0, NULL, 2 * id)"))
        .isEmpty();
    assertThat(largest.get()).isGreaterThan(1000);
  }

  @Test
  void aTasksFunctionServesLaterTasksWhichAlwaysRun() {
    Task define =
        Task.java(
            "define",
            task -> {
              task.function(
                  "pad", SqlFunction.of(String.class, Integer.class, String.class, String::repeat));
              return Outcome.success();
            });
    Task use = lake.task("t", Mode.OVERWRITE, "SELECT pad('ab', 2) AS v");
    lake.run(define, use).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("abab");

    lake.con()
        .function(
            "pad",
            SqlFunction.of(
                String.class, Integer.class, String.class, (text, times) -> text + times));
    assertThat(lake.con().plan(Pipeline.of(List.of(use))).tasks().get(0).findings()).isEmpty();
    lake.con().run(Pipeline.of(List.of(use)), RunOptions.DEFAULTS.changedOnly()).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("ab2");
  }

  @Test
  void aFailureNamesTheFunctionAndCommitsNothing() {
    lake.con().function("parse", String.class, Integer.class, Integer::valueOf);
    lake.con()
        .function(
            "few",
            SqlFunction.ofBatch(
                Long.class, Long.class, values -> values.subList(1, values.size())));

    assertThatThrownBy(() -> lake.overwrite("t", "SELECT parse('x') AS n"))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("Function parse failed: java.lang.NumberFormatException")
        .hasMessageNotContaining("\tat ");
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT few(range) AS n FROM range(3)"))
        .hasMessageContaining("2 results for 3 rows");
    assertThatThrownBy(() -> lake.con().function("f", Path.class, String.class, Path::toString))
        .hasMessageContaining("cannot take or give a Path");
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void itWorksInRowStatementsAndOnAReadOnlyConnectionButNotInAStoredView() {
    lake.overwrite("t", "SELECT range AS id FROM range(4)");
    lake.con().function("odd", Long.class, Boolean.class, id -> id % 2 == 1);
    lake.con().sql("DELETE FROM t WHERE odd(id)");
    Tealrun reader = lake.connect(TealrunBuilder::readOnly);
    reader.function("text", Long.class, String.class, id -> "#" + id);

    assertThat(reader.sql("SELECT text(id) FROM t ORDER BY 1").list(String.class))
        .containsExactly("#0", "#2");
    assertThatThrownBy(() -> lake.con().sql("CREATE VIEW gold.v AS FROM t WHERE odd(id)"))
        .hasMessageContaining("odd");
  }

  @Test
  void halfACharacterIsNotWrittenAsAQuestionMark() {
    lake.con().function("initial", String.class, String.class, text -> text.substring(0, 1));

    assertThatThrownBy(() -> lake.overwrite("t", "SELECT initial(chr(128512)) AS c"))
        .hasMessageContaining("half of a surrogate pair");
    assertThatThrownBy(() -> lake.con().sql("CREATE TABLE t AS SELECT ? AS c", "a\uD83D"))
        .hasMessageContaining("half of a surrogate pair");
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void itServesMergesAndChecksInADryRunAndIsNotLostByAResumedOne() {
    lake.overwrite("t", "SELECT 1::BIGINT AS id, 'old' AS v");
    Task define =
        Task.java(
            "define",
            task -> {
              task.function("label", Long.class, String.class, id -> "#" + id);
              return Outcome.success();
            });
    Task merge =
        lake.task("t", Mode.MERGE, "SELECT id, label(id) AS v FROM source")
            .key("id")
            .check(Check.sql("FROM $result WHERE v <> label(id)"));
    Pipeline pipeline = Pipeline.of(List.of(define, merge)).named("labels");
    lake.overwrite("source", "SELECT 1::BIGINT AS id FROM range(2)");
    assertThat(lake.con().run(pipeline).succeeded()).isFalse();
    lake.overwrite("source", "SELECT range AS id FROM range(1, 3)");

    lake.connect(builder -> builder).run(pipeline, RunOptions.DEFAULTS.dryRun()).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("1|old");
    assertThatThrownBy(
            () -> lake.connect(builder -> builder).run(pipeline, RunOptions.DEFAULTS.resume()))
        .hasMessageContaining("task define left label on its connection");
    lake.connect(builder -> builder).run(pipeline).orThrow();
    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1|#1", "2|#2");
  }
}
