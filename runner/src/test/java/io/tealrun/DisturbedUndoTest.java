package io.tealrun;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Undos that are cut short, or race with a writer. */
class DisturbedUndoTest {
  @RegisterExtension final TestLake lake = new TestLake();
  private Tealrun con;

  @BeforeEach
  void makeTables() {
    con = lake.con();
    con.sql("CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 2 AS x");
  }

  private static Task append(String table) {
    return Task.sql(table, Mode.APPEND).query("SELECT 3 AS x");
  }

  private Task script(String sql) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve("script.sql"), sql));
  }

  private String run(Task... tasks) {
    return lake.run(tasks).orThrow().runId();
  }

  private List<String> rows(String table) {
    return lake.rows("FROM " + table + " ORDER BY ALL");
  }

  private Path undoLog() {
    return lake.folder().resolve("test.Lakehouse/Files/.tealrun/runs/undo");
  }

  /** Interrupts an undo once it has recorded so many events, unless it has ended by then. */
  private void undoUntil(String run, int events) throws IOException, InterruptedException {
    Path log = Files.createDirectories(undoLog());
    var undo = new FutureTask<>(() -> con.undo(run));
    var thread = new Thread(undo);
    thread.start();
    while (!undo.isDone()
        && requireNonNull(log.toFile().list((folder, name) -> name.endsWith(".jsonl"))).length
            < events) {
      Thread.onSpinWait();
    }
    thread.interrupt();
    thread.join();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void dropsAndSwapsAreTakenBackWhereverAnUndoStops(int events) throws Exception {
    con.sql("CREATE TABLE c AS SELECT 5 AS x");
    String run =
        run(
            script(
                "INSERT INTO a VALUES (3); ALTER TABLE a RENAME TO z; ALTER TABLE b RENAME TO a; ALTER TABLE z RENAME TO b; DELETE FROM c; DROP TABLE c; CREATE VIEW dbo.c AS SELECT 6 AS x"));
    undoUntil(run, events);
    if (con.runs().get(0).status() == RunSummary.Status.UNFINISHED) {
      con.undo(run);
    }

    String undo = con.runs().get(0).id();
    assertThat(List.of(rows("a"), rows("b"), rows("c")))
        .containsExactly(List.of("1"), List.of("2"), List.of("5"));
    con.undo(undo);
    assertThat(List.of(rows("a"), rows("b"), rows("c")))
        .containsExactly(List.of("2"), List.of("1", "3"), List.of("6"));
  }

  @Test
  void anUndoThatWasCutShortIsCompletedUnderItsId() throws IOException {
    String run = run(append("a"), append("b"));
    String undo = con.undo(run).undoId().orElseThrow();
    // What a kill after its first commit leaves.
    Files.delete(lake.commitFile("b", 2));
    try (Stream<Path> parts = Files.list(undoLog())) {
      Files.delete(
          parts
              .filter(file -> file.toString().endsWith(".succeeded.jsonl"))
              .findFirst()
              .orElseThrow());
    }
    Tealrun fresh = lake.connect(builder -> builder);
    fresh.sql("INSERT INTO a VALUES (9)");
    assertThat(fresh.runs())
        .extracting(RunSummary::status)
        .containsExactly(RunSummary.Status.UNFINISHED, RunSummary.Status.PARTLY_UNDONE);

    assertThat(fresh.undo("last").undoId()).contains(undo);
    assertThat(fresh.sql("FROM a UNION ALL FROM b ORDER BY 1").list(Integer.class))
        .containsExactly(1, 2, 9);
  }

  @Test
  void aRacingWriterNeverLosesItsRow() {
    Tealrun other = lake.connect(builder -> builder);
    for (int race = 0; race < Integer.getInteger("tealrun.undoRaces", 4); race++) {
      String table = race % 2 == 0 ? "a" : "made" + race;
      String run = run(append(table));
      int value = 100 + race;
      var writer =
          CompletableFuture.runAsync(
              () ->
                  other
                      .sql("SELECT " + value + " AS x")
                      .write()
                      .mode(Mode.APPEND)
                      .saveAsTable(table));
      Throwable refusal = catchThrowable(() -> con.undo(run));
      // A writer whose table moves as it commits is told that it cannot know, and loses nothing
      // either.
      Throwable told = catchThrowable(writer::join);
      if (told != null) {
        assertThat(told).hasCauseInstanceOf(CommitOutcomeUnknownException.class);
      }

      assertThat(rows(table)).as("%s", refusal).contains(String.valueOf(value));
    }
  }
}
