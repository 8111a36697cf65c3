package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExactlyOnceTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Status load(String task, int batch) {
    SqlTask load =
        lake.task(task, Mode.APPEND, "SELECT $n AS n").param("n", batch).batchId("day-$n");
    return lake.connect(builder -> builder).run(List.of(load)).orThrow().tasks().get(0).status();
  }

  @Test
  void aBatchIsTakenOnceInAnyOrderAndAcrossCheckpoints() {
    for (int batch : List.of(9, 3, 12, 1, 3, 2, 4, 5, 6, 7, 8, 10, 11)) {
      load("t", batch);
    }

    assertThat(List.of(load("t", 9), load("t", 11)))
        .containsExactly(Status.SKIPPED, Status.SKIPPED);
    assertThatThrownBy(() -> load("t__other", 9)).hasMessageContaining("alongside: t");
    lake.run(Task.sql("t__other", Mode.APPEND).param("n", 9).batchId("day-$n").alongside("t"))
        .orThrow();
    assertThat(lake.rows("SELECT count(*), count(DISTINCT n) FROM t")).containsExactly("13|12");
  }

  @Test
  void anOverwriteFreesItsBatchesButAReplaceWhereDoesNot() {
    load("t", 1);
    lake.con()
        .sql("SELECT 7 AS n")
        .write()
        .mode(Mode.REPLACE_WHERE)
        .where("n = 7")
        .saveAsTable("t");
    assertThat(load("t", 1)).isEqualTo(Status.SKIPPED);

    lake.overwrite("t", "SELECT 0 AS n");

    assertThat(List.of(load("t", 1), load("t", 1)))
        .containsExactly(Status.SUCCEEDED, Status.SKIPPED);
  }

  @ParameterizedTest
  @CsvSource({"t, FAIL", "t AT (VERSION => 0), FAIL", "t, QUARANTINE"})
  void anOverwriteFreesItsBatchesThoughItsCheckReadsTheTable(String table, Check.OnFailure action) {
    load("t", 1);
    load("t", 2);
    Check readingTable =
        Check.sql("FROM $result WHERE n IN (FROM " + table + ")").onFailure(action);

    lake.run(Task.sql("t__reset", Mode.OVERWRITE).query("SELECT 0 AS n").check(readingTable))
        .orThrow();

    assertThat(load("t", 1)).isEqualTo(Status.SUCCEEDED);
  }

  @ParameterizedTest
  @EnumSource
  void aCheckCannotTakeChangesThatItsTaskDoesNot(Check.OnFailure action) {
    lake.overwrite("source", "SELECT 1 AS n");
    SqlTask task =
        Task.sql("t", Mode.OVERWRITE)
            .check(
                Check.sql("FROM $result WHERE n NOT IN (SELECT n FROM changes('source'))")
                    .onFailure(action));

    assertThatThrownBy(() -> lake.run(task.query("SELECT 1 AS n")).orThrow())
        .hasMessageContaining("check 1 of t")
        .hasMessageContaining("The changes of dbo.source would count as taken");
    lake.run(task.query("SELECT n FROM changes('source')")).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void aPredicateCanUseOnlyTheChangesThatItsTaskTakes() {
    lake.overwrite("source", "SELECT 1 AS n");
    lake.overwrite("t", "SELECT unnest([1, 2]) AS n");
    SqlTask task =
        Task.sql("t", Mode.REPLACE_WHERE).where("n IN (SELECT n FROM changes('source'))");

    assertThatThrownBy(() -> lake.run(task.query("FROM source LIMIT 0")).orThrow())
        .hasMessageContaining("would count as taken");
    lake.run(task.query("SELECT n FROM changes('source') LIMIT 0")).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("2");
  }

  @ParameterizedTest
  @EnumSource
  void anOverwriteThatTakesChangesFreesOtherLoadsButCannotGoBack(OnceOnlyLoad kind)
      throws IOException {
    lake.overwrite("t", "SELECT 0 AS n");
    lake.overwrite("other", "SELECT 2 AS n");
    Task load = kind.of(lake, "n", "INT", 1);
    lake.run(load).orThrow();
    SqlTask reset = Task.sql("t__reset", Mode.OVERWRITE);
    String changes = "SELECT n FROM changes('other')";

    assertThatThrownBy(
            () -> lake.run(reset.query(changes + " UNION FROM t AT (VERSION => 0)")).orThrow())
        .hasMessageContaining("cannot both take changes() and read an earlier version of dbo.t");
    lake.run(load).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1");

    lake.run(reset.query(changes), load).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void racersForOneBatchOrOneCreateLeaveOneCopy() throws IOException {
    lake.append("t", "SELECT 0 AS n");

    Parallel.forEach(
        List.of(1, 2, 3, 4),
        racer -> {
          lake.con().sql("SELECT 1 AS n").write().mode(Mode.IGNORE).saveAsTable("made");
          lake.con().sql("SELECT 1 AS n").write().mode(Mode.APPEND).batchId("b").saveAsTable("t");
          try {
            lake.con()
                .sql("SELECT 2 AS n")
                .write()
                .mode(Mode.APPEND)
                .check(Check.unique("n"))
                .saveAsTable("t");
          } catch (TealrunException e) {
            assertThat(e).hasMessageContaining("Check unique");
          }
        });

    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1", "2");
    assertThat(lake.con().history("made")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(n) + 1 AS n FROM v",
        "SET VARIABLE top = (SELECT max(n) FROM t); SELECT getvariable('top') + 1 AS n"
      })
  void aWatermarkThroughAViewOrAVariableIsRunAgain(String sql) throws IOException {
    lake.append("t", "SELECT 0 AS n");
    lake.con().sql("CREATE VIEW v AS FROM t");
    SqlTask task = lake.task("t", Mode.APPEND, sql);

    Parallel.forEach(
        List.of(1, 2, 3),
        racer -> {
          lake.run(task).orThrow();
          lake.append("t", sql);
        });

    assertThat(lake.rows("SELECT count(*), max(n) FROM t")).containsExactly("7|6");
  }

  @ParameterizedTest
  @CsvSource({"0, 2", "7, 1"})
  void aCompactionRerunsOnlyAMergeWhoseFilesItTook(int key, int runs) {
    lake.append("t", "SELECT 0 AS n, 0::BIGINT AS run");
    lake.append("t", "SELECT 1 AS n, 0::BIGINT AS run");

    var rival = lake.connect(builder -> builder);
    var once = new AtomicBoolean();
    try (var server = new MockWebServer()) {
      // The merge's query fetches this after pinning the table, which is the moment to compact it.
      server.setDispatcher(
          new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
              if (!once.getAndSet(true)) {
                rival.optimize("t");
              }
              return new MockResponse.Builder()
                  .body(request.getMethod().equals("HEAD") ? "" : "n\n" + key)
                  .build();
            }
          });
      server.start(java.net.InetAddress.getLoopbackAddress(), 0);
      Tealrun con = lake.connect(builder -> builder.cacheFolder(lake.folder().resolve("cache")));
      con.sql("CREATE SEQUENCE runs");
      con.sql(
              "SELECT n, nextval('runs') AS run FROM read_csv(?)",
              server.url("/keys.csv").toString())
          .write()
          .mode(Mode.MERGE)
          .key("n")
          .saveAsTable("t");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    assertThat(lake.rows("SELECT run FROM t WHERE n = " + key))
        .containsExactly(String.valueOf(runs));
  }

  @Test
  void rowsFetchedByAWatermarkAreNotTrustedOnceOthersHaveWritten() {
    lake.append("t", "SELECT 0 AS n");
    lake.con()
        .register(
            "fresh",
            JdbcSource.of(
                    "jdbc:duckdb:", "SELECT range::INT AS n FROM range(3) WHERE range > $last")
                .paramFrom("last", "SELECT max(n) FROM t"));
    lake.connect(builder -> builder)
        .sql("SELECT 1 AS n")
        .write()
        .mode(Mode.APPEND)
        .saveAsTable("t");

    assertThatThrownBy(() -> lake.append("t", "FROM fresh"))
        .hasMessageContaining("after source fresh read it");
  }

  @Test
  void aVariableSetEarlierIsNotTrustedOnceOthersHaveWritten() {
    lake.append("t", "SELECT 0 AS n");
    lake.con().sql("SET VARIABLE top = (SELECT max(n) FROM t)");
    lake.append("t", "SELECT $top + 1 AS n");
    lake.append("t", "SELECT $top + 2 AS n");
    lake.connect(builder -> builder)
        .sql("SELECT 3 AS n")
        .write()
        .mode(Mode.APPEND)
        .saveAsTable("t");

    assertThatThrownBy(() -> lake.append("t", "SELECT $top + 3 AS n"))
        .hasMessageContaining("after SET VARIABLE top read it");
  }

  @Test
  void aJavaTaskThatReadItsTargetIsRunAgainABoundedNumberOfTimes() {
    lake.append("t", "SELECT 0 AS n");
    var rivals = new AtomicInteger(1);
    Task next =
        Task.java(
            "next",
            task -> {
              int top = task.sql("SELECT max(n) FROM t").value(Integer.class);
              if (rivals.getAndDecrement() > 0) {
                lake.append("t", "SELECT max(n) + 1 AS n FROM t");
              }
              task.sql("SELECT ? AS n", top + 1).write().mode(Mode.APPEND).saveAsTable("t");
              return Outcome.success();
            });

    lake.run(next).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1", "2");

    rivals.set(99);
    assertThatThrownBy(lake.run(next)::orThrow).hasMessageContaining("each of 10 runs");
  }
}
