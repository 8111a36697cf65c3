package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsAndNoticesTest {
  /** The build sets TEALRUN_TEST_SECRET to {@code it's-Zq81 hush}. */
  private static final String TELLTALE = "Zq81";

  @RegisterExtension final TestLake lake = new TestLake();
  private final MockWebServer server = new MockWebServer();
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private Tealrun con;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    con =
        lake.connect(
            builder ->
                builder.listener(
                    new RunListener() {
                      @Override
                      public void message(Task task, String text) {
                        heard.add(text);
                      }

                      @Override
                      public void warning(String text) {
                        heard.add(text);
                      }
                    }));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Pipeline load(String yaml) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve("sql/p.yaml"), yaml))
        .pipeline();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT '$key'::INT AS n", "FROM \"$key\"", "SELECT '$key' AS n"})
  void aSecretWorksAndAppearsNowhere(String failing) throws Exception {
    lake.task("good", Mode.APPEND, "SELECT length('$key') AS n");
    lake.task("bad", Mode.APPEND, failing);
    Files.writeString(
        lake.folder().resolve("sql/talk.java"),
        "public class Talk implements JavaTask { public Outcome run(TaskContext t) { t.log(\"got \" + t.args()); return Outcome.success(); } }");
    server.enqueue(new MockResponse.Builder().build());
    Pipeline pipeline =
        load(
            """
        params: {key: "${env:TEALRUN_TEST_SECRET}"}
        notify: {url: "%s", headers: {Authorization: "Bearer ${env:TEALRUN_TEST_SECRET}"}}
        tasks:
          - {java: talk, args: ["${env:TEALRUN_TEST_SECRET}"]}
          - {sql: good, mode: append, batch_id: "b-$key"}
          - {sql: good, mode: replace_where, where: "n <> length($q$ ${env:TEALRUN_TEST_SECRET}$q$) + 1"}
          - {sql: bad, mode: append, checks: [{accepted_values: {n: [other]}}]}
        """
                .formatted(server.url("/hook")));

    RunResult result = con.run(pipeline);

    RecordedRequest notice = server.takeRequest();
    assertThat(notice.getHeaders().get("Authorization")).isEqualTo("Bearer it's-Zq81 hush");
    assertThat(lake.rows("FROM good")).containsExactly("14");
    RunReport.to(lake.folder().resolve("report.html")).withRows().write(result);
    var trace = new java.io.StringWriter();
    result
        .failure()
        .orElseThrow()
        .error()
        .orElseThrow()
        .printStackTrace(new java.io.PrintWriter(trace));
    assertThat(
            List.of(
                result.toString(),
                result.toJson(),
                trace.toString(),
                con.plan(pipeline).toString(),
                heard.toString(),
                notice.getBody().utf8()))
        .noneMatch(text -> text.contains(TELLTALE));
    assertThat(heard).containsExactly("got [***]");
    for (Path file : lake.contents("../..")) {
      if (Files.isRegularFile(file)) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .as(file.toString())
            .doesNotContain(TELLTALE);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      mode: "${env:TEALRUN_TEST_SECRET}" | p.yaml:1: 'mode' is '***'
      mode: append, params: {a: "${env:TEALRUN_NOT_SET}"} | p.yaml:1: The environment variable TEALRUN_NOT_SET is not set
      mode: append, properties: {a: "${env:TEALRUN_TEST_SECRET}"} | would store a secret
      """)
  void mistakesAreReportedWithoutTheSecret(String keys, String message) {
    lake.task("t", Mode.APPEND, "SELECT 1 AS n");

    assertThatThrownBy(() -> con.run(load("tasks: [{sql: t, " + keys + "}]")))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining(TELLTALE);
  }

  @Test
  void aDriversPropertiesAreNotTheTables() throws IOException {
    con.run(
            load(
                """
      tasks:
        - jdbc: t
          mode: append
          url: "jdbc:duckdb:"
          query: SELECT current_setting('custom_user_agent') AS agent
          driver_properties: {custom_user_agent: hidden}
          properties: {owner: finance}
      """))
        .orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("hidden");
    assertThat(lake.actions("t", 0, "metaData").get(0).get("configuration"))
        .hasToString("{\"owner\":\"finance\"}");
  }

  @Test
  void aNoticeHasTheResultButNoRows() throws InterruptedException {
    Webhook webhook = Webhook.to(server.url("/hook").toString()).onFailure();
    SqlTask task = lake.task("t", Mode.APPEND, "SELECT 'private' AS name, NULL::INT AS n");
    server.enqueue(new MockResponse.Builder().build());
    server.enqueue(new MockResponse.Builder().build());

    con.run(Pipeline.of(List.of(task)).notifying(webhook)).orThrow();
    RunResult failed =
        con.run(
            Pipeline.of(List.of(task.check(Check.notNull("n"))))
                .named("nightly")
                .notifying(webhook));
    assertThatThrownBy(() -> con.run(Pipeline.of(List.of(Task.java("absent"))).notifying(webhook)))
        .isInstanceOf(InvalidPipelineException.class);

    assertThat(server.getRequestCount()).isEqualTo(2);
    JsonNode notice = Json.parse(server.takeRequest().getBody().utf8());
    assertThat(
            List.of(
                notice.get("pipeline").asText(),
                notice.get("run_id").asText(),
                notice.at("/tasks/0/status").asText()))
        .containsExactly("nightly", failed.runId(), "failed");
    assertThat(notice.at("/tasks/0/error").asText()).contains("not_null").doesNotContain("private");
    assertThat(server.takeRequest().getBody().utf8())
        .contains("\"succeeded\":false", "absent.java");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 307})
  void aFailedNoticeChangesNothing(int status) {
    server.enqueue(
        new MockResponse.Builder().code(status).addHeader("Location", "/elsewhere").build());

    RunResult result =
        con.run(
            Pipeline.of(List.of(lake.task("t", Mode.APPEND, "SELECT 1 AS n")))
                .notifying(Webhook.to(server.url("/hook/key").toString())));

    assertThat(result.succeeded()).isTrue();
    assertThat(heard).singleElement().asString().contains("HTTP " + status).doesNotContain("/hook");
    assertThat(server.getRequestCount()).isEqualTo(1);
  }
}
