package io.tealrun.ai;

import static io.tealrun.ai.ModelServer.answer;
import static io.tealrun.ai.ModelServer.rowsOf;
import static io.tealrun.ai.ModelServer.shouting;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.CancelledException;
import io.tealrun.Check;
import io.tealrun.Environment;
import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Publish;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.internal.util.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An answer is paid for once. */
class StoredAnswersTest {
  @RegisterExtension final Lake lake = new Lake();
  @RegisterExtension final ModelServer server = new ModelServer();

  @Test
  void anotherConnectionAsksOnlyAboutWhatIsNewAndKeepsOneFile() throws IOException {
    lake.run(server.task(Mode.OVERWRITE, rowsOf("a", "b")));
    AiTask later =
        AiTask.of("u", server.model().apiKey("another-key"), Mode.OVERWRITE)
            .query("SELECT body AS text FROM (" + rowsOf("b", "c", "a") + ")")
            .prompt("{text}")
            .output("answer");

    try (Tealrun other = lake.connect()) {
      assertThat(other.run(List.of(later)).orThrow().tasks().get(0).reason())
          .contains("1 request, 10 tokens in and 2 out, 2 stored answers reused");
    }

    assertThat(lake.rows("FROM u")).containsExactly("a|A", "b|B", "c|C");
    assertThat(server.prompts()).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(lake.answerFiles()).hasSize(1);
  }

  @Test
  void tasksThatRunAtOnceShareOneAnswerToAPrompt() {
    server.responds(prompt -> lake.waiting().await(10, SECONDS) ? shouting(prompt) : answer(""));
    List<Task> tasks =
        List.of(
            server.task(Mode.OVERWRITE, rowsOf("a", "b")),
            AiTask.of("u", server.model(), Mode.OVERWRITE)
                .query(rowsOf("b", "c"))
                .prompt("{body}")
                .output("label"));

    lake.con().run(Pipeline.of(tasks), RunOptions.DEFAULTS.parallel(2)).orThrow();

    assertThat(lake.rows("SELECT label FROM (FROM t UNION ALL FROM u)"))
        .containsExactly("A", "B", "B", "C");
    assertThat(server.prompts()).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void aFailedCheckAndAResumedRunCostNothingMore() {
    AiTask task = server.task(Mode.APPEND, rowsOf("a", "b"));
    Pipeline failing =
        Pipeline.of(List.of(task.check(Check.minRows(3)))).named("p").publish(Publish.AT_END);
    assertThat(lake.con().run(failing).succeeded()).isFalse();

    lake.con().run(Pipeline.of(List.of(task)).named("p"), RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("1|a|A", "2|b|B");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void aConflictRunsTheQueryAgainButNotItsRequests() {
    lake.con().sql("CREATE TABLE t AS SELECT 0 AS id, 'z' AS body, 'Z' AS label");
    server.responds(
        prompt -> {
          if (prompt.equals("a")) {
            lake.con().sql("INSERT INTO t VALUES (2, 'b', 'by a rival')");
          }
          return shouting(prompt);
        });

    lake.run(server.task(Mode.APPEND, rowsOf("a", "b") + " ANTI JOIN t USING (id)"));

    assertThat(lake.rows("FROM t")).containsExactly("0|z|Z", "1|a|A", "2|b|by a rival");
    assertThat(server.prompts()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aFailedRowIsAskedAboutAgainAndTheOthersAreNot() {
    AiTask task = server.task(Mode.OVERWRITE, rowsOf("a", "b", "c")).concurrency(1);
    server.responds(prompt -> prompt.equals("b") ? answer(" ") : shouting(prompt));
    assertThat(lake.failure(task)).startsWith("t: Row 2 ");
    assertThat(server.prompts()).containsExactly("a", "b");
    assertThat(lake.hasTable("t")).isFalse();

    server.responds(ModelServer::shouting);
    lake.run(task);

    assertThat(server.prompts()).containsExactly("a", "b", "b", "c");
  }

  @Test
  @Timeout(60)
  void answersAreStoredWhileOthersAreAwaitedAndCancellingDoesNotWait() throws Exception {
    var release = new CountDownLatch(1);
    server.responds(
        prompt -> {
          if (prompt.equals("slow")) {
            release.await();
          }
          return shouting(prompt);
        });
    AiTask task = server.task(Mode.OVERWRITE, rowsOf("a", "slow", "c")).concurrency(1);
    Path folder = lake.folder().resolve("test.Lakehouse/Files/.tealrun/answers/" + digest(task));
    var result = new CompletableFuture<RunResult>();

    try (WatchService watcher = folder.getFileSystem().newWatchService()) {
      Files.createDirectories(folder).register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
      Thread run = Threads.start("test", () -> result.complete(lake.con().run(List.of(task))));
      awaitAnswerFile(watcher);
      run.interrupt();
      assertThat(result.get(5, SECONDS).tasks().get(0).error())
          .containsInstanceOf(CancelledException.class);
    } finally {
      release.countDown();
    }

    assertThat(server.prompts()).doesNotContain("c");
    lake.run(task);
    assertThat(server.prompts()).containsOnlyOnce("a", "c");
  }

  private static void awaitAnswerFile(WatchService watcher) throws InterruptedException {
    for (WatchKey key = watcher.take(); ; key = watcher.take()) {
      if (key.pollEvents().stream()
          .anyMatch(event -> event.context().toString().endsWith(".jsonl"))) {
        return;
      }
      key.reset();
    }
  }

  @Test
  void aDamagedOrLaterFileIsNamedAndDeletingItForgetsItsAnswers() throws IOException {
    AiTask task = server.task(Mode.OVERWRITE, rowsOf("a"));
    lake.run(task);
    Path file = lake.answerFiles().get(0);
    assertThat(file)
        .hasContent(
            """
            {"format":1,"task":"t"}
            {"prompt":"ca978112ca1bbdcafac231b39a23dc4d","answer":"A"}
            """);

    Files.writeString(file, "{\"format\":2}\n");
    assertThat(lake.failure(task)).contains(file + " was written by a later version");
    Files.writeString(file, "{\"format\":1}\n{\"prompt\":");
    assertThat(lake.failure(task)).contains(file + " is damaged");
    Files.move(file, file.resolveSibling("._" + file.getFileName()));
    lake.run(task);

    assertThat(server.prompts()).containsExactly("a", "a");
  }

  @Test
  void fullFilesStayAndAnswersThatWereStoredTwiceGiveOneRow() throws IOException {
    server.responds(prompt -> answer(prompt.repeat(300_000)));
    lake.run(server.task(Mode.OVERWRITE, rowsOf("a")));
    Path full = lake.answerFiles().get(0);
    Files.copy(full, full.resolveSibling("rival.jsonl"));

    lake.run(server.task(Mode.OVERWRITE, rowsOf("a", "b")));

    assertThat(lake.rows("SELECT body, length(label) FROM t"))
        .containsExactly("a|300000", "b|300000");
    assertThat(server.prompts()).containsExactly("a", "b");
    assertThat(lake.answerFiles()).hasSize(3).contains(full);
  }

  @Test
  void aStoredAnswerThatNoLongerFitsIsAskedForAgain() {
    AiTask task = server.withoutOutput(Mode.OVERWRITE, rowsOf("a"));
    server.responds(prompt -> answer("{\"n\": 5000000000}"));
    lake.run(task.output("n", "BIGINT"));
    server.responds(prompt -> answer("{\"n\": 5}"));

    lake.run(task.output("n", "INTEGER"));

    assertThat(lake.rows("SELECT n FROM t")).containsExactly("5");
  }

  @Test
  void aValueFromTheEnvironmentIsPartOfTheAddressUnlessItIsACredential() {
    String base = "https://example.com/v1";
    String value = Environment.secret("PATH");
    Function<String, String> digestAt =
        url -> digest(asking(Model.of(url, "small")).output("label"));

    assertThat(digestAt.apply(base + "?deployment=" + value)).isNotEqualTo(digestAt.apply(base));
    assertThat(digestAt.apply(base + "?key=" + value)).isEqualTo(digestAt.apply(base));
  }

  @Test
  void allThatDecidesAnAnswerIsInADigestThatNeverChanges() {
    Model model = Model.of("https://example.com/v1", "small");
    AiTask task = asking(model).output("label");

    assertThat(
            Stream.of(
                    task,
                    task.prompt("{body}?"),
                    task.system("Be brief."),
                    asking(model).output("label", "VARCHAR"),
                    asking(model).output("label", List.of("a", "b")),
                    asking(model.option("temperature", 0)).output("label"),
                    asking(Model.of("https://example.com/v1", "large")).output("label"),
                    asking(Model.of("https://example.com/v1?api-version=2", "small"))
                        .output("label"))
                .map(StoredAnswersTest::digest))
        .doesNotHaveDuplicates();
    assertThat(digest(task.concurrency(9).errorColumn("why"))).isEqualTo(digest(task));
    assertThat(
            digest(
                asking(model.option("seed", 1))
                    .system("Be brief.")
                    .output("kind", List.of("a", "b"))
                    .output("total", "DECIMAL(9, 2) NOT NULL")
                    .output("days", "DATE[]")))
        .isEqualTo("43a291e2bb71e0a3776627f313c0d48d");
  }

  private static AiTask asking(Model model) {
    return AiTask.of("t", model, Mode.APPEND).prompt("{body}");
  }

  private static String digest(AiTask task) {
    return Question.of(task, Map.of()).digest();
  }
}
