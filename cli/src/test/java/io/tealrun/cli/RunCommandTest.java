package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private static final String TASK = "- {sql: answer, mode: overwrite, params: {n: 1}}\n";

  @TempDir Path folder;
  private Map<String, String> environment;

  @BeforeEach
  void writeTasks() throws IOException {
    environment = Invocation.environment(folder, "from_env");
    Files.writeString(folder.resolve("answer.sql"), "SELECT $n AS n");
    Files.writeString(folder.resolve("broken.sql"), "SELECT error('out of stock')::INT AS n");
  }

  private String pipeline(String yaml) throws IOException {
    return Files.writeString(folder.resolve("p.yaml"), yaml).toString();
  }

  @Test
  void anOptionBeatsTheFileWhichBeatsTheEnvironment() throws IOException {
    String file = pipeline("lakehouse: from_file\nschema: from_file\ntasks:\n" + TASK);

    Invocation run =
        Invocation.of(environment, "run", file, "--schema", "from_option", "--param", "n=42");

    assertThat(run.result()).startsWith("Done in").endsWith("1 succeeded.\n");
    assertThat(run.err())
        .contains("answer: 1 row to from_option.answer, version 0")
        .doesNotContain("\033");
    assertThat(
            Invocation.of(
                    environment,
                    "sql",
                    "FROM from_option.answer",
                    "--lakehouse=from_file",
                    "--format=csv")
                .result())
        .isEqualTo("n\n42\n");
  }

  @Test
  void aStoredPipelineRunsInTheLakehouseThatHoldsIt() throws IOException {
    Path jobs = Files.createDirectories(folder.resolve("from_env.Lakehouse/Files/jobs"));
    Files.copy(folder.resolve("answer.sql"), jobs.resolve("answer.sql"));
    Files.writeString(
        jobs.resolve("p.yaml"),
        "workspace: " + folder.resolve("laptop") + "\nlakehouse: from_file\ntasks:\n" + TASK);

    Invocation.of(environment, "run", "jobs/p.yaml", "--from-files").result();

    assertThat(folder.resolve("from_env.Lakehouse/Tables/dbo/answer")).exists();
    assertThat(folder.resolve("laptop")).doesNotExist();
  }

  @Test
  void aSelectionOfNothingRunsNothing() throws IOException {
    Invocation run =
        Invocation.of(environment, "run", pipeline("tasks:\n" + TASK), "--select", ",");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--select names no task");
    assertThat(folder.resolve("from_env.Lakehouse")).doesNotExist();
  }

  @Test
  void aConnectionThatDoesNotOpenSendsTheNoticeExceptInADryRun() throws IOException {
    List<String> notices = new CopyOnWriteArrayList<>();
    var hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            notices.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
          }
        });
    hook.start();
    try {
      String file =
          pipeline(
              "extensions: ./absent\nnotify: {url: 'http://localhost:%s'}\ntasks:\n%s"
                  .formatted(hook.getAddress().getPort(), TASK));

      assertThat(Invocation.of(environment, "run", file, "--dry-run").status()).isEqualTo(2);
      assertThat(Invocation.of(environment, "run", file).status()).isEqualTo(2);
    } finally {
      hook.stop(0);
    }

    assertThat(notices).singleElement().asString().contains("\"succeeded\":false", "absent");
  }

  @Test
  void aWarningComesInTimeToStopTheRun() throws IOException {
    String file = pipeline("tasks:\n" + TASK + "- {sql: broken, mode: append}");
    Invocation.of(environment, "run", file);

    assertThat(Invocation.of(environment, "run", file).err())
        .containsSubsequence("warning: The last run", "answer: started");
  }

  @Test
  void jsonReportsEveryTaskOfAFailedRun() throws IOException {
    Invocation run =
        Invocation.of(
            environment,
            "run",
            "--json",
            pipeline("tasks:\n" + TASK + "- {sql: broken, mode: append}\n" + TASK));

    JsonNode result = new ObjectMapper().readTree(run.out());
    assertThat(run.status()).isEqualTo(1);
    assertThat(result.findValuesAsText("status")).containsExactly("succeeded", "failed", "not_run");
    assertThat(result.at("/tasks/0/rows_written").asInt()).isEqualTo(1);
    assertThat(result.at("/tasks/1/error").asText()).contains("out of stock");
    assertThat(run.err()).contains("out of stock");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"- {sql: answer} | p.yaml:3", "- {sql: absent, mode: append} | absent.sql"})
  void anInvalidPipelineExitsWith2AndWritesNothing(String task, String place) throws IOException {
    Invocation run = Invocation.of(environment, "run", pipeline("tasks:\n" + TASK + task));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(place);
    assertThat(folder.resolve("from_env.Lakehouse")).doesNotExist();
  }

  @Test
  void aTerminalShowsTheRunningTaskAndThenReplacesIt() throws IOException {
    var err = new ByteArrayOutputStream();
    var terminal =
        new Host(
            InputStream::nullInputStream,
            OutputStream.nullOutputStream(),
            new PrintStream(err, true, UTF_8),
            environment,
            true);

    assertThat(Main.run(terminal, "run", pipeline("tasks:\n" + TASK))).isZero();
    assertThat(err.toString(UTF_8))
        .containsSubsequence("answer  1/1", "\r\033[K✓ answer  1 row to dbo.answer");
  }
}
