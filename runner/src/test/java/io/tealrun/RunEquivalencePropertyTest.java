package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Parallel, changed-only and killed-then-resumed runs of random pipelines end as a plain run does.
 */
class RunEquivalencePropertyTest {
  private static final List<String> TABLES = List.of("x", "y", "a", "b", "c", "d", "e", "f", "g");
  private static final int TASKS = 7;

  /** Passes through every handler, so that the run ends just after a commit, as under SIGKILL. */
  private static final class Killed extends Error {}

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void parallelAndResumedRuns(long seed) {
    var random = new Random(seed);
    Pipeline pipeline =
        randomPipeline(random, List.copyOf(EnumSet.complementOf(EnumSet.of(Mode.VIEW))));
    Tealrun plain = lakehouse("plain", -1);
    Tealrun parallel = lakehouse("parallel", -1);
    Tealrun killed = lakehouse("killed", 1 + random.nextInt(TASKS));
    RunOptions options = RunOptions.DEFAULTS.parallel(1 + random.nextInt(3));

    plain.run(pipeline).orThrow();
    parallel.run(pipeline, RunOptions.DEFAULTS.parallel(4)).orThrow();
    assertThatThrownBy(() -> killed.run(pipeline, options)).isInstanceOf(Killed.class);
    lake.connect(builder -> builder.lakehouse("killed")).run(pipeline, options.resume()).orThrow();

    assertThat(contents(parallel)).isEqualTo(contents(plain));
    assertThat(contents(killed)).isEqualTo(contents(plain));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void resumedScriptsWithVariablesAndTemporaryTables(long seed) throws IOException {
    var random = new Random(seed);
    List<String> script = randomScript(random);
    Path file = Files.writeString(lake.folder().resolve("s.sql"), String.join(";\n", script));
    Pipeline pipeline = Pipeline.of(List.of(Task.script(file))).named("script");
    Tealrun plain = lakehouse("plain", -1);
    Tealrun killed = lakehouse("killed", script.size() / 2 + random.nextInt(script.size() / 2));

    plain.run(pipeline).orThrow();
    assertThatThrownBy(() -> killed.run(pipeline)).isInstanceOf(Killed.class);
    lake.connect(builder -> builder.lakehouse("killed"))
        .run(pipeline, RunOptions.DEFAULTS.resume())
        .orThrow();

    assertThat(contents(killed)).as("%s", script).isEqualTo(contents(plain));
  }

  /** Its variables and temporary table rest on the few tables that it writes, and on each other. */
  private static List<String> randomScript(Random random) {
    List<String> tables = TABLES.subList(0, 3);
    List<String> script =
        new ArrayList<>(
            List.of("SET VARIABLE v = (SELECT sum(n) FROM x)", "CREATE TEMP TABLE kept AS FROM y"));
    for (int i = 0; i < 12; i++) {
      String statement =
          pick(
              random,
              List.of(
                  "SET VARIABLE v = (SELECT (sum(n) + getvariable('v')) % 1009 FROM TABLE)",
                  "INSERT INTO kept SELECT max(id) + 1, sum(n) % 1009 FROM TABLE",
                  "INSERT INTO TABLE SELECT 7, getvariable('v')",
                  "INSERT INTO TABLE SELECT max(id), sum(n) % 1009 FROM kept",
                  "INSERT INTO TABLE FROM kept WHERE n % 2 = getvariable('v') % 2 AND id = 1",
                  "CREATE OR REPLACE TABLE TABLE AS SELECT id, (n + getvariable('v'))::BIGINT AS n FROM kept"));
      script.add(statement.replaceFirst("TABLE(?! TABLE)", pick(random, tables)));
    }
    return script;
  }

  @Test
  void changedOnlyRuns() {
    long skipped = 0;
    for (int seed = 1; seed <= 4; seed++) {
      var random = new Random(seed);
      Pipeline pipeline = randomPipeline(random, List.of(Mode.OVERWRITE, Mode.MERGE));
      Tealrun plain = lakehouse("plain" + seed, -1);
      Tealrun lazy = lakehouse("lazy" + seed, -1);
      for (int round = 0; round < 4; round++) {
        if (round > 1) {
          String table = pick(random, TABLES);
          Stream.of(plain, lazy)
              .forEach(
                  con ->
                      con.sql("SELECT 9 AS id, 5::BIGINT AS n")
                          .write()
                          .mode(Mode.APPEND)
                          .saveAsTable(table));
        }
        plain.run(pipeline).orThrow();
        skipped +=
            lazy
                .run(pipeline, RunOptions.DEFAULTS.changedOnly().parallel(2))
                .orThrow()
                .tasks()
                .stream()
                .filter(task -> task.status() == TaskResult.Status.SKIPPED)
                .count();

        assertThat(contents(lazy)).as("seed %d, round %d", seed, round).isEqualTo(contents(plain));
      }
    }
    assertThat(skipped).isPositive();
  }

  private Pipeline randomPipeline(Random random, List<Mode> modes) {
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < TASKS; i++) {
      // Mostly each task builds its own table from earlier ones; sometimes anything goes.
      List<String> sources = random.nextInt(4) == 0 ? TABLES : TABLES.subList(0, i + 2);
      String table = random.nextInt(4) == 0 ? pick(random, TABLES) : TABLES.get(i + 2);
      String read =
          pick(random, List.of("%s", "(FROM dbo.%s)", "(WITH a AS (FROM %s) FROM a)"))
              .formatted(pick(random, sources));
      String sql =
          "CREATE VIEW v AS FROM "
              + pick(random, sources)
              + "; SELECT id, ((sum(n) * 31 + "
              + i
              + " + (SELECT sum(n) FROM v)) % 1000003)::BIGINT AS n FROM "
              + read
              + " GROUP BY id";
      Mode mode = pick(random, modes);
      SqlTask task = lake.task(table + "__" + i, mode, sql);
      tasks.add(
          mode == Mode.SCD2
              ? task.table("history_" + table).key("id").sequenceBy("n")
              : mode == Mode.MERGE
                  ? task.key("id")
                  : mode == Mode.REPLACE_WHERE ? task.where("id >= 0") : task);
    }
    return Pipeline.of(tasks).named("random");
  }

  private Tealrun lakehouse(String name, int tasksUntilKilled) {
    var left = new AtomicInteger(tasksUntilKilled);
    Tealrun con =
        lake.connect(
            builder ->
                builder
                    .lakehouse(name)
                    .listener(
                        new RunListener() {
                          @Override
                          public void taskFinished(TaskResult result) {
                            if (left.decrementAndGet() == 0) {
                              throw new Killed();
                            }
                          }
                        }));
    for (String table : TABLES) {
      con.sql("SELECT range::INT AS id, range + ascii(?) AS n FROM range(3)", table)
          .write()
          .mode(Mode.APPEND)
          .saveAsTable(table);
    }
    return con;
  }

  private static List<?> contents(Tealrun con) {
    return con.tables().stream()
        .map(table -> con.sql("FROM " + table.name() + " ORDER BY ALL").maps())
        .toList();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
