package io.tealrun.ai;

import static io.tealrun.ai.ModelServer.KEY;
import static io.tealrun.ai.ModelServer.answer;
import static io.tealrun.ai.ModelServer.completion;
import static io.tealrun.ai.ModelServer.error;
import static io.tealrun.ai.ModelServer.rowsOf;
import static io.tealrun.ai.ModelServer.shouting;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.RunReport;
import io.tealrun.RunResult;
import io.tealrun.internal.util.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No reply becomes data unless it is a whole answer, and none gives the key away. */
class BadRepliesTest {
  private static final String GOOD = "{\"n\": 1}";

  @RegisterExtension final Lake lake = new Lake();
  @RegisterExtension final ModelServer server = new ModelServer();
  @RegisterExtension final ModelServer elsewhere = new ModelServer();

  private record Case(MockResponse response, String error) {}

  private static final Map<String, Case> CASES =
      Map.of(
          "cut",
          new Case(completion(Map.of("content", GOOD), "length"), "cut short"),
          "broken",
          new Case(broken(), "The connection broke"),
          "unfinished",
          new Case(
              completion(Map.of("content", GOOD), ""), "does not say that the answer is complete"),
          "refused",
          new Case(
              completion(Map.of("refusal", "I can't."), "stop"),
              "refused to answer. Model Error: I can't."),
          "filtered",
          new Case(completion(Map.of("content", GOOD), "content_filter"), "content filter"),
          "malformed",
          new Case(answer("{\"n\": "), "not valid JSON"),
          "misfit",
          new Case(
              answer("{\"n\": 1.5}"),
              "The field n is not of type INTEGER. Model Error: it gave 1.5"),
          "html",
          new Case(new MockResponse.Builder().body("<html>").build(), "not a chat completion"),
          "long",
          new Case(
              error(400, "message", "Too long.", "param", "messages"),
              "HTTP 400. Model Error: Too long."),
          "down",
          new Case(error(503).newBuilder().addHeader("Retry-After", "0").build(), "HTTP 503"));

  private static MockResponse broken() {
    return answer(GOOD).newBuilder().onResponseBody(new SocketEffect.CloseSocket()).build();
  }

  @Test
  void failedRowsAreStoredWithTheirErrorsAndAskedAboutAgain() {
    server.responds(
        prompt -> CASES.containsKey(prompt) ? CASES.get(prompt).response() : answer(GOOD));
    AiTask task =
        server
            .withoutOutput(
                Mode.OVERWRITE,
                "SELECT unnest(['good', NULL, '"
                    + String.join("', '", CASES.keySet())
                    + "']) AS body")
            .output("n", "INTEGER")
            .errorColumn("why")
            .concurrency(1)
            .retries(0);

    assertThat(lake.run(task).reason().orElseThrow())
        .contains("13 requests", "11 rows with an error");
    assertThat(server.prompts())
        .hasSize(13)
        .containsSequence("broken", ChatClient.TEST_PROMPT)
        .containsSequence("down", ChatClient.TEST_PROMPT);
    assertThat(lake.rows("FROM t WHERE n IS NOT NULL OR why IS NULL"))
        .containsExactly("good|1|NULL");
    assertThat(lake.rows("SELECT why FROM t WHERE body IS NULL"))
        .singleElement()
        .asString()
        .contains("is NULL");
    CASES.forEach(
        (body, expected) ->
            assertThat(lake.rows("SELECT why FROM t WHERE body = '" + body + "'"))
                .singleElement()
                .asString()
                .contains(expected.error()));

    server.responds(prompt -> answer(GOOD));
    lake.run(task);
    assertThat(server.requests()).hasSize(23);
    assertThat(lake.rows("SELECT count(n) FROM t")).containsExactly("11");
  }

  @Test
  void brokenConnectionsAndServerErrorsAreRetried() {
    var seen = ConcurrentHashMap.<String>newKeySet();
    server.responds(prompt -> seen.add(prompt) ? CASES.get(prompt).response() : shouting(prompt));

    lake.run(server.task(Mode.OVERWRITE, rowsOf("broken", "down")));

    assertThat(lake.rows("SELECT label FROM t")).containsExactly("BROKEN", "DOWN");
    assertThat(server.requests()).hasSize(4);
  }

  @Test
  void whatEveryRowWouldMeetFailsTheTaskThoughItStoresErrors() {
    AiTask task =
        server.task(Mode.OVERWRITE, rowsOf("a", "b")).errorColumn("why").concurrency(1).retries(0);
    MockResponse redirect =
        new MockResponse.Builder().code(307).addHeader("Location", elsewhere.url("/v1")).build();

    Map.of(
            error(401, "message", "Wrong key sk-te***LmWv"),
            "HTTP 401. Check the model's api_key.",
            error(404, "message", "No such model."),
            "url and name. Model Error: No such model.",
            error(400, "message", "Unsupported.", "param", "seed"),
            "HTTP 400. Model Error: Unsupported.",
            error(429, "code", "insufficient_quota"),
            "HTTP 429.",
            error(400, "code", "model_not_found"),
            "HTTP 400.",
            error(501),
            "HTTP 501.",
            new MockResponse.Builder()
                .addHeader("Content-Type", "text/html")
                .body("<html>")
                .build(),
            "a web page. Check the model's url.",
            redirect,
            "No redirect is followed, so give the model its final url.")
        .forEach(
            (response, message) -> {
              server.responds(prompt -> response);
              assertThat(lake.failure(task)).endsWith(message);
            });

    assertThat(server.requests()).hasSize(8);
    assertThat(elsewhere.requests()).isEmpty();
    server.stop();
    assertThat(lake.failure(task)).startsWith("t: Cannot reach http://127.0.0.1:");
    assertThat(lake.hasTable("t")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"long", "down", "broken", "html"})
  void aServiceThatFailsForAnyPromptLeavesTheTableAsItWas(String trouble) {
    lake.run(server.task(Mode.OVERWRITE, rowsOf("a")));
    server.responds(prompt -> CASES.get(trouble).response());

    assertThat(lake.failure(server.task(Mode.OVERWRITE, rowsOf("b")).errorColumn("why").retries(0)))
        .contains("fails for a test prompt too", CASES.get(trouble).error());
    assertThat(lake.rows("FROM t")).containsExactly("1|a|A");
  }

  @Test
  void anOutageInTheMiddleFailsTheTaskAndKeepsItsAnswers() {
    AiTask task =
        server
            .task(Mode.APPEND, rowsOf("a", "b", "c"))
            .errorColumn("why")
            .concurrency(1)
            .retries(0);
    server.responds(prompt -> prompt.equals("a") ? shouting(prompt) : error(503));

    assertThat(lake.failure(task)).contains("fails for a test prompt too");
    server.responds(ModelServer::shouting);
    lake.run(task);

    assertThat(lake.rows("SELECT label FROM t")).containsExactly("A", "B", "C");
    assertThat(server.prompts()).containsExactly("a", "b", ChatClient.TEST_PROMPT, "b", "c");
  }

  @Test
  void aServerThatSpeaksNoTlsIsNotReachedAndNoRowIsBlamed() throws IOException {
    try (var plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Threads.start(
          "test",
          () -> {
            try (Socket client = plain.accept()) {
              client
                  .getOutputStream()
                  .write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(ISO_8859_1));
              client.getInputStream().readAllBytes();
            } catch (IOException expected) {
              // The client breaks off.
            }
          });
      Model model = Model.of("https://127.0.0.1:" + plain.getLocalPort(), "small");
      AiTask task =
          AiTask.of("t", model, Mode.OVERWRITE).query(rowsOf("a")).prompt("{body}").output("label");

      assertThat(lake.failure(task.errorColumn("why").retries(0))).startsWith("t: Cannot reach");
    }
  }

  @Test
  void theKeyIsNowhereAndAReportQuotesNoRow() throws IOException {
    server.responds(
        prompt ->
            prompt.equals("Lovelace")
                ? error(400, "message", "Bad request by " + KEY + " about " + prompt)
                : shouting(prompt));
    lake.con().sql("CREATE TABLE people AS SELECT 'Lovelace' AS body");
    AiTask task = server.task(Mode.OVERWRITE, "FROM people");
    Path report = lake.folder().resolve("report.html");

    RunResult failed = lake.con().run(Pipeline.of(List.of(task)).named("p"));
    RunReport.to(report).write(failed);
    lake.run(task.errorColumn("why"));

    assertThat(failed.toJson()).contains("Bad request by *** about Lovelace").doesNotContain(KEY);
    assertThat(report).content().contains("HTTP 400").doesNotContain("Lovelace");
    assertThat(lake.rows("SELECT why FROM t")).singleElement().asString().contains("by *** about");
    assertThat(lake.messages()).isNotEmpty().noneMatch(message -> message.contains(KEY));
    assertThat(lake.files())
        .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(KEY));
  }

  @Test
  void aKeyIsNotSentOverPlainHttpToAnotherMachine() {
    assertThatThrownBy(
            () -> new Endpoint(Model.of("http://models.invalid/v1", "small").apiKey(KEY)))
        .hasMessageContaining("is plain http")
        .hasMessageNotContaining(KEY);
  }

  @Test
  void azureGetsItsVersionAndItsOwnHeader() {
    String deployment = "/openai/deployments/small";
    Model model = Model.of(server.url(deployment + "?api-version=2024-10-21"), "small").apiKey(KEY);
    AiTask task =
        AiTask.of("t", model, Mode.OVERWRITE).query(rowsOf("a")).prompt("{body}").output("label");

    lake.run(task);

    RecordedRequest request = server.requests().get(0);
    assertThat(request.getTarget())
        .isEqualTo(deployment + "/chat/completions?api-version=2024-10-21");
    assertThat(request.getHeaders().get("api-key")).isEqualTo(KEY);
    assertThat(request.getHeaders().get("Authorization")).isNull();
    assertThat(
            new Endpoint(model.keyHeader("Authorization"))
                .post(RequestBody.EMPTY)
                .build()
                .header("Authorization"))
        .isEqualTo("Bearer " + KEY);
  }
}
