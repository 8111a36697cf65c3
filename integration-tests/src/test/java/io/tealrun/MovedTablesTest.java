package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.onelake.Fault;
import io.tealrun.onelake.FaultPlan;
import io.tealrun.onelake.Item;
import io.tealrun.onelake.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whenever a table is dropped, renamed or brought back, each writer is told the truth. */
@Tag("stress")
class MovedTablesTest {
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int WRITES = Integer.getInteger("tealrun.commits", 16) / 2;

  /** CI interrupts a write at only some of its requests. */
  private static final int STRIDE = Integer.getInteger("tealrun.stride", 17);

  private enum Told {
    COMMITTED,
    FAILED,
    UNKNOWN
  }

  @RegisterExtension final TestOneLake lake = new TestOneLake();
  private final Map<Integer, Told> told = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();

  /** Two files in two folders, and a checkpoint, so that a move can come between any of them. */
  private Told append(Tealrun con, String table) {
    int id = ids.incrementAndGet();
    Told outcome = Told.COMMITTED;
    try {
      con.sql("SELECT " + id + " AS id, range AS part FROM range(2)")
          .write()
          .mode(Mode.APPEND)
          .partitionBy("part")
          .property("delta.checkpointInterval", "1")
          .saveAsTable(table);
    } catch (CommitOutcomeUnknownException e) {
      outcome = Told.UNKNOWN;
    } catch (TealrunException e) {
      outcome = Told.FAILED;
    }
    told.put(id, outcome);
    return outcome;
  }

  /** Gets every table back, reads all its files, and compares the rows with what writers heard. */
  private void assertWritersWereToldTheTruth(Supplier<TealrunBuilder> builder) {
    List<Integer> rows = new ArrayList<>();
    try (Tealrun con = builder.get().build()) {
      for (String name : con.sql("SHOW TABLES").list(String.class)) {
        con.sql("ALTER TABLE %s RENAME TO kept.%s".formatted(name, name));
        rows.addAll(con.sql("SELECT id FROM kept." + name).list(Integer.class));
      }
      int number = 0;
      for (Map<String, Object> dropped : con.sql("SHOW TABLES DROPPED").maps()) {
        Object name = dropped.get("name");
        con.sql("UNDROP TABLE " + name);
        rows.addAll(con.sql("SELECT id FROM " + name).list(Integer.class));
        con.sql("ALTER TABLE %s RENAME TO back.t%s".formatted(name, number++));
      }
    }
    assertThat(told).containsValue(Told.COMMITTED);
    told.forEach(
        (id, outcome) ->
            assertThat(Collections.frequency(rows, id))
                .as("rows of write %s, which was told %s", id, outcome)
                .isIn(
                    switch (outcome) {
                      case COMMITTED -> List.of(2);
                      case FAILED -> List.of(0);
                      case UNKNOWN -> List.of(0, 2);
                    }));
  }

  @Test
  void writersRaceMovesInAFolder(@TempDir Path folder) throws Exception {
    race(() -> Tealrun.builder().workspace(folder).lakehouse("test"));
  }

  @Test
  void writersRaceMovesInOneLake() throws Exception {
    race(lake::builder);
  }

  private void race(Supplier<TealrunBuilder> builder) throws Exception {
    var writing = new CountDownLatch(2);
    var moved = new AtomicInteger();
    List<Callable<Boolean>> jobs = new ArrayList<>();
    for (int job = 0; job < 4; job++) {
      var random = new Random(SEED * 4 + job);
      boolean writes = job < 2;
      jobs.add(
          () -> {
            try (Tealrun con = builder.get().build()) {
              for (int n = 0; writes && n < WRITES; n++) {
                append(con, random.nextInt(4) == 0 ? "u" : "t");
              }
              while (!writes && writing.getCount() > 0) {
                moved.addAndGet(moveAtRandom(con, random) ? 1 : 0);
                Thread.sleep(random.nextInt(80));
              }
            } finally {
              if (writes) {
                writing.countDown();
              }
            }
            return true;
          });
    }
    Concurrently.call(jobs.size(), jobs);

    assertThat(moved).hasPositiveValue();
    assertWritersWereToldTheTruth(builder);
  }

  private static boolean moveAtRandom(Tealrun con, Random random) {
    List<String> moves =
        List.of(
            "DROP TABLE t",
            "UNDROP TABLE t",
            "DROP TABLE t; UNDROP TABLE t",
            "ALTER TABLE t RENAME TO u",
            "ALTER TABLE u RENAME TO t",
            "DROP TABLE t; ALTER TABLE u RENAME TO t");
    try {
      con.sql(moves.get(random.nextInt(moves.size())));
      return true;
    } catch (TealrunException refused) {
      return false;
    }
  }

  /** {@code +} stands for an append, which makes the table if there is none. */
  @ParameterizedTest
  @CsvSource({
    "true, DROP TABLE $",
    "true, DROP TABLE $;+",
    "true, DROP TABLE $;+;+",
    "true, DROP TABLE $;UNDROP TABLE $",
    "false, +;DROP TABLE $"
  })
  void aMoveComesBeforeAnyRequestOfAWrite(boolean exists, String script) {
    try (Tealrun writer = lake.builder().build();
        Tealrun rival = lake.builder().build()) {
      for (int at = Math.floorMod(SEED + script.length(), STRIDE); ; at += STRIDE) {
        String table = "t" + at;
        if (exists) {
          append(writer, table);
        }
        var untilMove = new AtomicInteger(at);
        var move = new CompletableFuture<Void>();
        lake.server.hold(
            request -> {
              if (untilMove.getAndDecrement() == 0) {
                move.completeAsync(() -> run(rival, script, table), Runnable::run);
              }
            });
        append(writer, table);
        lake.server.hold(request -> {});
        if (untilMove.get() >= 0) {
          break;
        }
        move.join();
        assertThat(append(writer, table)).isEqualTo(Told.COMMITTED);
      }
    }
    assertWritersWereToldTheTruth(lake::builder);
  }

  private Void run(Tealrun con, String script, String table) {
    for (String step : script.split(";", -1)) {
      if (step.equals("+")) {
        append(con, table);
      } else {
        try {
          con.sql(step.replace("$", table));
        } catch (TealrunException e) {
          assertThat(e).hasMessageContaining("holds files, though no table");
        }
      }
    }
    return null;
  }

  @Test
  void aWriteWhoseFilesWentAstrayStartsAgainWhenItsTableIsBack() {
    try (Tealrun writer = lake.builder().build();
        Tealrun rival = lake.builder().build()) {
      append(writer, "t");
      var stage = new AtomicInteger();
      lake.server.hold(
          request -> {
            if (request.path().endsWith(".parquet") && stage.compareAndSet(0, 1)) {
              run(rival, "DROP TABLE t;+", "t");
              stage.set(2);
            } else if (request.path().endsWith(".tmp") && stage.compareAndSet(2, 3)) {
              rival.sql("DROP TABLE IF EXISTS u; ALTER TABLE t RENAME TO u; UNDROP TABLE t");
              rival.restore("t", 0);
            }
          });

      assertThat(append(writer, "t")).isEqualTo(Told.COMMITTED);
      assertThat(stage).hasValue(3);
    }
    assertWritersWereToldTheTruth(lake::builder);
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT_REQUEST", "LOST_REPLY", "APPLIED_THEN_ERROR"})
  void aMoveIsMadeOnceDespiteAFault(Fault fault) {
    try (Tealrun con = lake.builder().build()) {
      append(con, "t");
      for (String sql : List.of("DROP TABLE t", "UNDROP TABLE t", "ALTER TABLE t RENAME TO u")) {
        lake.server.faults(FaultPlan.once(MovedTablesTest::movesFolder, fault));
        con.sql(sql);
      }

      assertThat(con.sql("SHOW TABLES").list(String.class)).containsExactly("u");
      assertThat(con.sql("SELECT id FROM u").list(Integer.class)).containsExactly(1, 1);
    }
  }

  private static boolean movesFolder(Request request) {
    return request.header("x-ms-rename-source").isPresent()
        && !request.path().contains("/_delta_log/");
  }

  @Test
  void aVacuumDeletesNothingOfATableThatTookTheName() {
    try (Tealrun con = lake.builder().build();
        Tealrun rival = lake.builder().build()) {
      con.sql("CREATE TABLE t AS SELECT 1 AS n");
      lake.lakehouse.copy("Tables/dbo/t", "Tables/dbo/backup");
      con.sql("CREATE OR REPLACE TABLE t AS SELECT 2 AS n");
      var stage = new AtomicInteger();
      lake.server.hold(
          request -> {
            if (request.method().equals("HEAD") && stage.compareAndSet(1, 2)) {
              rival.sql("DROP TABLE t; ALTER TABLE backup RENAME TO t");
            } else if (request.isCommit()) {
              stage.compareAndSet(0, 1);
            }
          });

      assertThatThrownBy(
              () ->
                  con.vacuum(
                      "t", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention()))
          .hasMessageContaining("dropped, renamed or made anew");
      assertThat(rival.sql("FROM t").list(Integer.class)).containsExactly(1);
    }
  }

  @Test
  void shortcutsAreRefused() {
    try (Tealrun con = lake.builder().build()) {
      con.sql(
          "CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE s.t AS FROM t; CREATE TABLE u AS FROM t");
      lake.lakehouse.markShortcut("Tables/dbo/t");
      lake.lakehouse.markShortcut("Tables/s");

      for (String sql : List.of("DROP TABLE t", "DROP TABLE s.t", "ALTER TABLE u RENAME TO s.u")) {
        assertThatThrownBy(() -> con.sql(sql), sql).hasMessageContaining("is a shortcut");
      }
    }
  }

  @Test
  void aLakehouseWithoutSchemasKeepsItsLayout() throws Exception {
    try (var classic = new TestOneLake("Classic", Item.Kind.LAKEHOUSE_WITHOUT_SCHEMAS);
        Tealrun con = classic.builder().build()) {
      con.sql("CREATE TABLE t AS SELECT 1 AS n; DROP TABLE t");
      assertThat(classic.lakehouse.files("Tables")).isEmpty();
      con.files().writeString("own.json", "{\"n\": 2}");
      String files = "abfss://Classic@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse/Files";
      assertThat(con.sql("FROM '" + files + "/**/*.json'").maps()).hasSize(1);

      con.sql("UNDROP TABLE t; ALTER TABLE t RENAME TO u");
      assertThat(classic.lakehouse.files("Tables").keySet())
          .hasSize(4)
          .allMatch(path -> path.startsWith("u/"));
    }
  }
}
