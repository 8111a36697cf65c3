package io.tealrun;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(value = 20, unit = TimeUnit.MINUTES)
class SharedConnectionTest {
  private static final int THREADS = 4;
  private static final int TASKS_A_ROUND = 5;
  private static final Path HANDLES = Path.of("/proc/self/fd");

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void threadsShareAConnectionAndLeaveNothingBehind() throws Exception {
    assumeTrue(Files.isDirectory(HANDLES), "counts file handles through /proc");
    int rounds = Integer.getInteger("tealrun.tasks", 100) / THREADS / TASKS_A_ROUND;
    work(1);
    Map<String, Long> before = held();

    work(rounds);

    Map<String, Long> after = held();
    before.forEach(
        (what, count) -> assertThat(after.get(what)).as(what).isLessThanOrEqualTo(count));
  }

  private void work(int rounds) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<?>> workers = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        String name = "w" + i;
        workers.add(pool.submit(() -> IntStream.range(0, rounds).forEach(n -> round(name, n))));
      }
      for (Future<?> worker : workers) {
        worker.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  private void round(String name, int n) {
    Tealrun con = lake.con();
    con.sql("SET VARIABLE " + name + " = " + n);
    con.sql(
        "CREATE OR REPLACE TEMP TABLE "
            + name
            + "_temp AS SELECT getvariable('"
            + name
            + "') AS n");
    con.sql("CREATE OR REPLACE VIEW " + name + "_view AS FROM " + name + "_temp");
    assertThat(con.sql("FROM " + name + "_view").value(int.class)).isEqualTo(n);

    lake.run(
            lake.task(name, Mode.OVERWRITE, "SELECT $n AS n")
                .param("n", n)
                .timeout(Duration.ofHours(1)),
            lake.task(name + "__more", Mode.APPEND, "SELECT n + 1 AS n FROM " + name),
            Task.java(
                "abandons",
                task -> {
                  assertThat(task.sql("FROM range(1000000)").rows().next()).isTrue();
                  return Outcome.success();
                }))
        .orThrow();
    assertThat(
            lake.run(lake.task(name + "__bad", Mode.APPEND, "SELECT error('no')::INT AS n"))
                .succeeded())
        .isFalse();
    assertThat(lake.run(Task.java("fails", task -> Outcome.failure("no"))).succeeded()).isFalse();
    assertThat(con.sql("FROM " + name + " ORDER BY n").stream(int.class).toList())
        .containsExactly(n, n + 1);
    assertThat(con.sql("FROM " + name).rows().next()).isTrue();
  }

  private Map<String, Long> held() throws IOException {
    // Abandoned rows hold their session until they are collected.
    for (int tries = 0;
        tries < 100 && count("duckdb_databases() WHERE database_name LIKE 'tealrun%'") > 1;
        tries++) {
      System.gc();
    }
    Path scratch =
        requireNonNull(
            Path.of(lake.rows("SELECT current_setting('temp_directory')").get(0)).getParent());
    try (Stream<Path> handles = Files.list(HANDLES);
        Stream<Path> files = Files.walk(scratch)) {
      return Map.of(
          "other sessions' catalogs",
              count("duckdb_databases() WHERE database_name LIKE 'tealrun%'") - 1,
          "tables", count("duckdb_tables()"),
          "views", count("duckdb_views()"),
          "file handles", handles.count(),
          "scratch files", files.count(),
          "threads",
              Thread.getAllStackTraces().keySet().stream()
                  .filter(thread -> thread.getName().startsWith("tealrun"))
                  .count());
    }
  }

  private long count(String relation) {
    return lake.con().sql("SELECT count(*) FROM " + relation).value(long.class);
  }
}
