package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad rows reach their table once, whatever happens between the commits. */
class QuarantineOnceTest {
  private static final String ROWS = "FROM (VALUES (1, 1), (NULL, 2)) x(id, v)";

  @RegisterExtension final TestLake lake = new TestLake();

  private static SqlTask task(Mode mode, String query) {
    SqlTask task = QuarantineTest.task(mode, query, Check.notNull("id"));
    return mode == Mode.MERGE ? task.key("id") : task;
  }

  private static Pipeline pipeline(Task... tasks) {
    return Pipeline.of(List.of(tasks)).named("p");
  }

  @BeforeEach
  void createTables() {
    lake.run(task(Mode.APPEND, ROWS + " LIMIT 0")).orThrow();
  }

  /** Leaves what a process leaves that dies after the commit of the good rows. */
  private void stopBeforeDelivery(Pipeline pipeline) {
    String known =
        lake.rows("SELECT _batch_id FROM t_quarantine").stream()
            .map(id -> ", '" + id + "'")
            .collect(joining());
    lake.con()
        .sql("ALTER TABLE t_quarantine ADD CONSTRAINT shut CHECK (_batch_id IN (''" + known + "))");
    assertThatThrownBy(lake.con().run(pipeline)::orThrow)
        .hasMessageContaining("keeps the bad ones");
    lake.con().sql("ALTER TABLE t_quarantine DROP CONSTRAINT shut");
  }

  /** Takes away the commit that notes the delivery, as if the process had died before it. */
  private Tealrun forgetDelivery() throws IOException {
    long version = lake.con().history("t").get(0).version();
    assertThat(lake.actions("t", version, "add")).isEmpty();
    Files.delete(lake.commitFile("t", version));
    return lake.connect(builder -> builder);
  }

  private List<Integer> bad() {
    return lake.connect(builder -> builder)
        .sql("SELECT v FROM t_quarantine ORDER BY v")
        .list(Integer.class);
  }

  @ParameterizedTest
  @CsvSource({
    "APPEND, resume",
    "APPEND, changed",
    "APPEND, batch",
    "MERGE, again",
    "OVERWRITE, again",
    "OVERWRITE, resume"
  })
  void theNextRunDeliversWhatWaits(Mode mode, String how) {
    Pipeline pipeline =
        pipeline(how.equals("batch") ? task(mode, ROWS).batchId("b") : task(mode, ROWS));
    stopBeforeDelivery(pipeline);
    assertThat(bad()).isEmpty();
    RunOptions options =
        switch (how) {
          case "resume" -> RunOptions.DEFAULTS.resume();
          case "changed" -> RunOptions.DEFAULTS.changedOnly();
          default -> RunOptions.DEFAULTS;
        };
    lake.con().run(pipeline, options).orThrow();

    assertThat(bad()).containsExactly(2);
    assertThat(lake.rows("FROM t")).containsExactly("1|1");
  }

  @Test
  void anAppendOfBadRowsAloneCountsAsDone() {
    Pipeline pipeline = pipeline(task(Mode.APPEND, ROWS + " WHERE id IS NULL"));
    stopBeforeDelivery(pipeline);
    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();
    assertThat(bad()).containsExactly(2);
  }

  @Test
  void aDeliveryThatWasNotNotedIsNotRepeatedEvenByAnotherTask() throws IOException {
    lake.run(task(Mode.APPEND, ROWS)).orThrow();
    forgetDelivery()
        .sql("SELECT NULL::INT AS id, 3 AS v")
        .write()
        .mode(Mode.APPEND)
        .check(Check.notNull("id").onFailure(Check.OnFailure.QUARANTINE))
        .saveAsTable("t");
    assertThat(bad()).containsExactly(2, 3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE OR REPLACE TABLE t AS SELECT 5 AS id",
        "INSERT INTO t VALUES (5, 5)",
        "TRUNCATE t",
        "DROP TABLE t",
        "ALTER TABLE t RENAME TO u",
        "VACUUM t ERASE HISTORY"
      })
  void aStatementWithoutChecksDeliversFirst(String statement) {
    stopBeforeDelivery(pipeline(task(Mode.APPEND, ROWS)));
    lake.con().sql("VACUUM t");
    lake.con().sql(statement);
    assertThat(bad()).containsExactly(2);
  }

  @Test
  void aJavaTaskCanBeResumed() {
    var broken = new AtomicBoolean(true);
    Pipeline pipeline =
        pipeline(
            Task.java(
                "j",
                task -> {
                  task.sql(ROWS)
                      .write()
                      .mode(Mode.APPEND)
                      .batchId("b")
                      .check(Check.notNull("id").onFailure(Check.OnFailure.QUARANTINE))
                      .saveAsTable("t");
                  if (broken.getAndSet(false)) {
                    throw new IllegalStateException("stopped");
                  }
                  return Outcome.success();
                }));
    assertThat(lake.con().run(pipeline).succeeded()).isFalse();
    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();
    assertThat(bad()).containsExactly(2);
  }

  @Test
  void loadingAgainAfterARestoreOrInARefreshRepeatsNone() {
    SqlTask task = task(Mode.APPEND, ROWS).batchId("b");
    lake.run(task).orThrow();
    for (int version : List.of(1, 0)) {
      lake.con().sql("RESTORE t TO VERSION AS OF " + version);
      lake.run(task).orThrow();
    }
    lake.con().run(pipeline(task), RunOptions.DEFAULTS.fullRefresh()).orThrow();
    assertThat(bad()).containsExactly(2);
    assertThat(lake.rows("FROM t")).containsExactly("1|1");

    lake.con().sql("DROP TABLE t_quarantine");
    lake.run(task).orThrow();
    assertThat(bad()).isEmpty();
  }

  @Test
  void aStagedRunPublishesBothTablesOrNeither() {
    SqlTask task = task(Mode.APPEND, ROWS);
    lake.con().run(pipeline(task), RunOptions.DEFAULTS.dryRun()).orThrow();
    assertThat(
            lake.con()
                .run(
                    pipeline(
                            task,
                            Task.sql("u", Mode.APPEND).query("SELECT error('no') AS x FROM t"))
                        .publish(Publish.AT_END))
                .succeeded())
        .isFalse();
    assertThat(bad()).isEmpty();

    Task rival = lake.rival(() -> lake.append("t", "SELECT 7 AS id, 7 AS v"));
    lake.con().run(pipeline(task, rival).publish(Publish.AT_END)).orThrow();
    lake.con().run(pipeline(task(Mode.APPEND, ROWS + " LIMIT 0"))).orThrow();
    assertThat(bad()).containsExactly(2);
    assertThat(lake.rows("SELECT id FROM t")).containsExactlyInAnyOrder("1", "7");
  }

  @Test
  void overlappingRunsQuarantineEachBatchOnce() {
    int batches = Integer.getInteger("tealrun.quarantine.batches", 3);
    List<CompletableFuture<Void>> runs =
        Stream.of(lake.con(), lake.connect(builder -> builder))
            .map(
                con ->
                    CompletableFuture.runAsync(
                        () ->
                            IntStream.range(0, batches)
                                .forEach(
                                    batch ->
                                        con.run(
                                                List.of(
                                                    task(Mode.APPEND, ROWS).batchId("b" + batch)))
                                            .orThrow()),
                        work -> new Thread(work).start()))
            .toList();
    runs.forEach(CompletableFuture::join);

    assertThat(bad()).hasSize(batches);
    assertThat(lake.rows("FROM t")).hasSize(batches);
  }

  @Test
  void randomLoadsWithStopsKeepEveryRowInOneTable() {
    var random = new Random(Long.getLong("tealrun.quarantine.seed", 1));
    List<Integer> good = new ArrayList<>();
    List<Integer> bad = new ArrayList<>();
    for (int batch = 0; batch < Integer.getInteger("tealrun.quarantine.batches", 6); batch++) {
      List<Integer> values = random.ints(1 + random.nextInt(3), 0, 4).boxed().toList();
      values.forEach(value -> (value < 2 ? bad : good).add(value));
      Pipeline pipeline =
          pipeline(
              task(
                      Mode.APPEND,
                      "SELECT CASE WHEN v >= 2 THEN v END AS id, v FROM unnest("
                          + values
                          + ") x(v)")
                  .batchId("b" + batch));
      if (values.stream().anyMatch(value -> value < 2) && random.nextBoolean()) {
        stopBeforeDelivery(pipeline);
      }
      for (int runs = 1 + random.nextInt(2); runs > 0; runs--) {
        lake.con()
            .run(random.nextBoolean() ? pipeline : pipeline.publish(Publish.AT_END))
            .orThrow();
      }
    }
    assertThat(bad()).containsExactlyInAnyOrderElementsOf(bad);
    assertThat(lake.con().sql("SELECT v FROM t").list(Integer.class))
        .containsExactlyInAnyOrderElementsOf(good);
  }

  @Test
  void parallelTasksShareTheQuarantineTable() {
    List<CompletableFuture<Void>> runs =
        IntStream.range(0, 4)
            .mapToObj(
                part ->
                    CompletableFuture.runAsync(
                        () ->
                            lake.run(
                                    Task.sql("t__" + part, Mode.REPLACE_WHERE)
                                        .query("SELECT unnest([1, NULL]) AS id, " + part + " AS v")
                                        .where("v = " + part)
                                        .check(
                                            Check.notNull("id")
                                                .onFailure(Check.OnFailure.QUARANTINE)))
                                .orThrow(),
                        work -> new Thread(work).start()))
            .toList();
    runs.forEach(CompletableFuture::join);
    assertThat(bad()).containsExactly(0, 1, 2, 3);
  }
}
