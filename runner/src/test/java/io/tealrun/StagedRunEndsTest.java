package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.RunResult.Publishing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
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
}
