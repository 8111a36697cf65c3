package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.RunResult.Publishing;
import io.tealrun.internal.kinds.CutPublication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports, interrupts and closing in runs that publish at their end. */
class StagedRunEndsTest {
  private static final Task WRITE = Task.sql("t", Mode.APPEND).query("SELECT 2 AS x");

  @RegisterExtension final TestLake lake = new TestLake();

  private RunResult atEnd(Task... tasks) {
    return lake.con().run(Pipeline.of(List.of(tasks)).named("p").publish(Publish.AT_END));
  }

  private static Task export(String destination, int value) {
    return Task.export("e", destination).query("SELECT " + value + " AS x");
  }

  @Test
  void anExportWaitsForTheEnd() {
    lake.run(export("Files/out.csv", 1)).orThrow();
    RunResult failed =
        atEnd(export("Files/out.csv", 2), Task.java("j", task -> Outcome.failure("no")));
    assertThat(failed.tasks().get(0).reason()).contains("it was not published");
    assertThat(lake.con().files().readString("out.csv")).isEqualTo("x\n1\n");

    atEnd(export("Files/out.csv", 3), export("Files/out.csv", 4)).orThrow();
    assertThat(lake.con().files().readString("out.csv")).isEqualTo("x\n4\n");
  }

  @Test
  void aStagedFileThatIsLostStopsAllPublishing() {
    lake.append("u", "SELECT 1 AS x");
    Task lose =
        Task.java(
            "j",
            task -> {
              try (Stream<Path> files = Files.list(lake.tableFolder("u"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                  Files.delete(file);
                }
              }
              return Outcome.success();
            });

    RunResult result = atEnd(WRITE, Task.sql("u", Mode.APPEND).query("SELECT 2 AS x"), lose);

    assertThatThrownBy(result::orThrow).hasMessageContaining("is gone");
    assertThat(result.publishing()).isEqualTo(Publishing.NOT_PUBLISHED);
    assertThat(lake.commitFile("t", 0)).doesNotExist();
  }

  @Test
  void aFileThatGetsInTheWayStopsAllPublishing() {
    RunResult result =
        atEnd(
            WRITE,
            export("Files/out.csv", 1),
            Task.java(
                "j",
                task -> {
                  lake.con().files().writeString("out.csv", "theirs");
                  return Outcome.success();
                }));

    assertThat(result.publishing()).isEqualTo(Publishing.NOT_PUBLISHED);
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void noLaterTaskReadsTheEarlierFiles() {
    lake.run(export("Files/a/out.csv", 1)).orThrow();
    lake.con().files().writeString("a/other.txt", "x\n5\n");
    SqlTask read = Task.sql("t", Mode.APPEND);
    List<Task> readers =
        new ArrayList<>(
            List.of(
                read.query("FROM read_csv($new_files)").newFiles("$files_url/a/*.csv"),
                Task.java("j", task -> Outcome.failure(task.files().readString("a/out.csv")))));
    Stream.of(
            "'$files_url/a/out.csv'",
            "read_csv('$files_url/**/o*.csv')",
            "read_csv('$files_url/a/../a')",
            "read_text('$files_url/*/out.csv')",
            "read_text(concat('$files_url', '/a/out.csv'))")
        .forEach(source -> readers.add(read.query("FROM " + source)));

    for (Task reader : readers) {
      assertThatThrownBy(() -> atEnd(export("Files/a/out.csv", 2), reader).orThrow(), "%s", reader)
          .hasMessageContaining("not published yet");
    }
    atEnd(
            export("Files/a/out.csv", 2),
            read.query(
                "SELECT x, size FROM read_csv('$files_url/a/*.txt'), read_text(concat('$files_url', '/a/other.txt'))"))
        .orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("5|4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptAfterTheLastTaskFailsTheRun(boolean dry) throws IOException {
    lake.overwrite("t", "SELECT 1 AS x");
    List<Path> before = lake.contents("t");
    Thread caller = Thread.currentThread();
    Tealrun con =
        lake.connect(
            builder ->
                builder.listener(
                    new RunListener() {
                      @Override
                      public void taskFinished(TaskResult result) {
                        caller.interrupt();
                      }
                    }));
    RunResult result;
    try {
      result =
          con.run(
              Pipeline.of(List.of(WRITE)).publish(Publish.AT_END),
              dry ? RunOptions.DEFAULTS.dryRun() : RunOptions.DEFAULTS);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThatThrownBy(result::orThrow).isInstanceOf(CancelledException.class);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void closingTheConnectionDiscardsWhatIsStaged() throws Exception {
    lake.overwrite("t", "SELECT 1 AS x");
    List<Path> before = lake.contents("t");
    var waiting = new CountDownLatch(1);
    var run =
        CompletableFuture.supplyAsync(
            () ->
                atEnd(
                    WRITE,
                    Task.java(
                        "wait",
                        task -> {
                          waiting.countDown();
                          new CountDownLatch(1).await();
                          return Outcome.success();
                        })));
    waiting.await();
    lake.con().close();

    assertThat(lake.contents("t")).isEqualTo(before);
    assertThat(run.get().publishing()).isEqualTo(Publishing.NOT_PUBLISHED);
  }

  @ParameterizedTest
  @EnumSource
  void whatAnOverlappingRunHasLoadedIsNotLoadedAgain(OnceOnlyLoad kind) throws IOException {
    lake.overwrite("t", "SELECT 1::BIGINT AS x");
    Task load = kind.of(lake, "x", "BIGINT", 2);
    Tealrun other = lake.connect(builder -> builder);
    RunResult result =
        atEnd(load, lake.rival(() -> other.run(Pipeline.of(List.of(load)).named("p")).orThrow()));

    assertThat(result.publishing()).isEqualTo(Publishing.NOT_PUBLISHED);
    assertThat(lake.rows("FROM t ORDER BY x")).containsExactly("1", "2");
  }

  @Test
  void aValueOfAFailedRunReachesNoLaterWrite() {
    atEnd(
        WRITE,
        Task.sql("gold.v", Mode.VIEW).query("SELECT 7 AS x"),
        Task.java(
            "j",
            task -> {
              task.sql("CREATE TEMP TABLE viewed AS FROM gold.v");
              task.sql("SET VARIABLE x = ?", task.sql("FROM t").value(Integer.class));
              return Outcome.failure("no");
            }));

    assertThatThrownBy(() -> lake.append("u", "FROM viewed"))
        .isInstanceOf(TableNotFoundException.class);
    assertThatThrownBy(() -> lake.append("u", "SELECT getvariable('x') AS x"))
        .hasMessageContaining("did not publish");
    lake.con().sql("RESET VARIABLE x");
    assertThat(lake.rows("SELECT getvariable('x')")).containsExactly("NULL");
  }

  @Test
  void aPublicationThatStopsAtAnyEffectIsCompletedByResuming() throws IOException {
    Path script =
        Files.writeString(
            lake.folder().resolve("s.sql"),
            "CREATE TEMP TABLE kept AS FROM t; UPDATE t SET x = x + 1; INSERT INTO t FROM kept; CREATE VIEW views.$name AS FROM t");
    var effects = new AtomicInteger(1);
    for (int position = 0; position < effects.get(); position++) {
      String name = "s" + position;
      var cut = new AtomicInteger(position);
      Pipeline pipeline =
          Pipeline.of(
                  List.of(
                      WRITE,
                      Task.script(script),
                      Task.export("e", "Files/$name.csv").query("FROM views.$name ORDER BY x"),
                      Task.java(
                          "cut",
                          task -> {
                            int index = cut.getAndSet(-1);
                            if (index >= 0) {
                              CutPublication.before(
                                  task,
                                  staged -> {
                                    effects.set(staged);
                                    return index;
                                  });
                            }
                            return Outcome.success();
                          })))
              .param("name", name)
              .named("p")
              .publish(Publish.AT_END);
      try (Tealrun con = lake.connect(builder -> builder.schema(name))) {
        assertThat(con.run(pipeline).publishing()).isEqualTo(Publishing.PARTLY_PUBLISHED);
      }
      try (Tealrun con = lake.connect(builder -> builder.schema(name))) {
        con.run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();

        assertThat(con.history("t")).hasSize(3);
        assertThat(con.files().readString(name + ".csv")).isEqualTo("x\n2\n3\n");
      }
    }
  }
}
