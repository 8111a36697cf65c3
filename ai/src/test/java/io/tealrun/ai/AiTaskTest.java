package io.tealrun.ai;

import static io.tealrun.ai.ModelServer.KEY;
import static io.tealrun.ai.ModelServer.answer;
import static io.tealrun.ai.ModelServer.rowsOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Check;
import io.tealrun.Finding;
import io.tealrun.InvalidPipelineException;
import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Plan;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the task sends and writes. */
class AiTaskTest {
  @RegisterExtension final Lake lake = new Lake();
  @RegisterExtension final ModelServer server = new ModelServer();

  @Test
  void aPipelineFileLabelsEachRowAndAsksOnceForARepeatedPrompt() throws IOException {
    lake.con().sql("CREATE TABLE tickets AS " + rowsOf("good", "bad", "good"));
    Pipeline pipeline =
        lake.load(
            """
            params: {tone: briefly}
            tasks:
              - ai: labelled
                table: gold.tickets
                model: {url: "%s", name: small, api_key: %s, options: {temperature: 0.5, seed: 7}}
                query: SELECT id, body FROM tickets
                system: Answer $tone.
                prompt: "Is it {body}?"
                output: sentiment
                concurrency: 1
                mode: overwrite
            """
                .formatted(server.url("/v1/"), KEY));

    TaskResult result = lake.con().run(pipeline).orThrow().tasks().get(0);

    assertThat(lake.rows("FROM gold.tickets"))
        .containsExactly("1|good|IS IT GOOD?", "2|bad|IS IT BAD?", "3|good|IS IT GOOD?");
    assertThat(result.reason()).contains("2 requests, 20 tokens in and 4 out");
    assertThat(server.requests().get(0).getTarget()).isEqualTo("/v1/chat/completions");
    assertThat(server.requests().get(0).getHeaders().get("Authorization"))
        .isEqualTo("Bearer " + KEY);
    assertThat(server.firstBody())
        .isEqualTo(
            Json.parse(
                """
                {"model": "small", "temperature": 0.5, "seed": 7, "messages": [
                  {"role": "system", "content": "Answer briefly."},
                  {"role": "user", "content": "Is it good?"}]}
                """));
    assertThat(lake.messages())
        .singleElement()
        .asString()
        .contains("about 2 prompts", "Files/.tealrun/answers/");
  }

  @Test
  void structuredOutputFillsTypedColumns() throws IOException {
    server.responds(
        prompt ->
            answer(
                """
                {"kind": "no", "total": 12.5, "due": "2024-02-29", "paid": null, "n": 9007199254740993,
                 "score": 1e-3, "tags": ["a, 'b'", "NULL"], "days": []}
                """));

    lake.con()
        .run(
            lake.load(
                """
                tasks:
                  - ai: t
                    model: {url: "%s", name: small}
                    query: SELECT 'x' AS body
                    prompt: "{body}"
                    output:
                      kind: [yes, no]
                      total: decimal(9, 2) not null
                      due: DATE
                      paid: BOOLEAN
                      n: BIGINT
                      score: DOUBLE
                      tags: VARCHAR[]
                      days: DATE[]
                    mode: overwrite
                """
                    .formatted(server.url("/v1"))))
        .orThrow();

    assertThat(lake.rows("SELECT * REPLACE (to_json(tags) AS tags) FROM t"))
        .containsExactly(
            "x|no|12.50|2024-02-29|NULL|9007199254740993|0.001|[\"a, 'b'\",\"NULL\"]|[]");
    assertThat(lake.con().sql("SELECT column_type FROM (DESCRIBE t)").list(String.class))
        .containsExactly(
            "VARCHAR",
            "VARCHAR",
            "DECIMAL(9,2)",
            "DATE",
            "BOOLEAN",
            "BIGINT",
            "DOUBLE",
            "VARCHAR[]",
            "DATE[]");
    JsonNode schema = server.firstBody().at("/response_format/json_schema/schema");
    assertThat(schema.at("/properties/kind"))
        .hasToString("{\"type\":\"string\",\"enum\":[\"yes\",\"no\"]}");
    assertThat(schema.at("/properties/paid/type")).hasToString("[\"boolean\",\"null\"]");
    assertThat(schema.at("/properties/total/type").asText()).isEqualTo("number");
    assertThat(schema.path("required")).hasSize(8);
    assertThat(server.requests().get(0).getHeaders().get("Authorization")).isNull();
  }

  @Test
  void neitherRowsNorParametersAreReadAsPlaceholdersOrAsJson() {
    String body = "\"}], \"model\": \"large\" \\ {id} $p \u0000 🙂\n";

    lake.run(
        server
            .task(
                Mode.OVERWRITE,
                "SELECT 1 AS id, decode(unhex('"
                    + HexFormat.of().formatHex(body.getBytes(UTF_8))
                    + "')) AS body")
            .prompt("${p} it's {{id}} $$p $5 {\"a\": {\"b\": {ID}}} {body}")
            .param("p", "{id} $q"));

    assertThat(server.prompts())
        .containsExactly("{id} $q it's {id} $p $5 {\"a\": {\"b\": 1}} " + body);
    assertThat(server.firstBody().path("model").asText()).isEqualTo("small");
    assertThat(server.firstBody().path("messages")).hasSize(1);
  }

  @Test
  void theQueryIsEvaluatedOnceAfterTheStatementsBeforeIt() throws IOException {
    Files.writeString(
        lake.folder().resolve("t.sql"),
        "SET VARIABLE n = 300; SELECT uuid()::VARCHAR AS body FROM range($n) -- random");

    lake.run(
        AiTask.of("t", server.model(), Mode.OVERWRITE)
            .prompt("{body}")
            .output("label")
            .concurrency(64));

    assertThat(lake.rows("SELECT count(*), count(*) FILTER (label = upper(body)) FROM t"))
        .containsExactly("300|300");
    assertThat(server.requests()).hasSize(300);
  }

  @Test
  void manyRowsKeepTheirOwnAnswersWhateverOrderDuckDbMayTake() {
    lake.con().sql("SET preserve_insertion_order = false");

    lake.run(
        server.task(
            Mode.OVERWRITE,
            "SELECT i AS number, chr(97 + (hash(i) % 7)::INT) AS body, 'x' AS digest FROM range(400_000) r(i)"));

    assertThat(
            lake.rows(
                "SELECT count(DISTINCT number), count(*) FILTER (label = upper(body)) FROM t"))
        .containsExactly("400000|400000");
    assertThat(server.requests()).hasSize(7);
  }

  @Test
  void onlyNewFilesAreAskedAbout() throws IOException {
    AiTask task =
        server.task(Mode.APPEND, "FROM read_csv($new_files)").newFiles(lake.folder() + "/*.csv");
    Files.writeString(lake.folder().resolve("1.csv"), "id,body\n1,a\n");
    lake.run(task);
    Files.writeString(lake.folder().resolve("2.csv"), "id,body\n2,b\n");
    lake.run(task);

    assertThat(lake.run(task).reason()).contains("no file is new");
    assertThat(lake.rows("FROM t")).containsExactly("1|a|A", "2|b|B");
    assertThat(server.prompts()).containsExactly("a", "b");
  }

  @Test
  void aMergeFollowsTheChangesOfATable() {
    AiTask task = server.task(Mode.MERGE, "FROM changes('tickets')").key("id");
    lake.con().sql("CREATE TABLE tickets AS " + rowsOf("a", "b", "c"));
    lake.run(task);
    lake.con().sql("UPDATE tickets SET body = 'd' WHERE id = 1; DELETE FROM tickets WHERE id = 2");

    lake.run(task);

    assertThat(lake.rows("FROM t")).containsExactly("1|d|D", "3|c|C");
    assertThat(server.prompts()).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void checksSeeTheAnswersAndABatchLoadsOnce() {
    AiTask task =
        server
            .task(Mode.APPEND, rowsOf("a", "b"))
            .except("body")
            .batchId("first")
            .check(Check.acceptedValues("label", "A").onFailure(Check.OnFailure.QUARANTINE));

    lake.run(task);

    assertThat(lake.run(task).status()).isEqualTo(TaskResult.Status.SKIPPED);
    assertThat(lake.rows("FROM t")).containsExactly("1|A");
    assertThat(lake.rows("SELECT id, label FROM t_quarantine")).containsExactly("2|B");
  }

  @Test
  void aChangedOnlyRunNoticesAnotherPrompt() {
    AiTask task = server.task(Mode.OVERWRITE, rowsOf("a"));
    RunOptions options = RunOptions.DEFAULTS.changedOnly();
    lake.run(task);

    assertThat(lake.con().run(Pipeline.of(List.of(task)), options).tasks().get(0).status())
        .isEqualTo(TaskResult.Status.SKIPPED);
    lake.con().run(Pipeline.of(List.of(task.prompt("{body}!"))), options).orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("1|a|A!");
  }

  @Test
  void aPlanKnowsTheColumnsAndAsksNothing() {
    AiTask task =
        server
            .withoutOutput(Mode.OVERWRITE, rowsOf("a"))
            .output("n", "INTEGER[]")
            .errorColumn("why");

    Plan plan =
        lake.con()
            .plan(
                Pipeline.of(
                    List.of(
                        task,
                        Task.sql("u", Mode.OVERWRITE).query("SELECT n[1] + 1 AS m, why FROM t"),
                        Task.sql("v", Mode.OVERWRITE).query("SELECT label FROM t"),
                        AiTask.of("w", server.model(), Mode.OVERWRITE)
                            .query("FROM t")
                            .prompt("{bdy}")
                            .output("x"))));

    assertThat(plan.tasks())
        .map(
            planned ->
                planned.findings().stream().anyMatch(found -> found.kind() != Finding.Kind.NOTE))
        .containsExactly(false, false, true, true);
    assertThat(plan.tasks().get(3).findings().get(0).toString()).contains("ERROR", "bdy");
    assertThat(plan.tasks().get(1).after()).containsExactly(0);
    assertThat(server.requests()).isEmpty();
  }

  @Test
  void aDryRunAsksNothingAndKeepsToTheRowsThatHaveAnswers() throws IOException {
    lake.run(server.task(Mode.OVERWRITE, rowsOf("a")));
    List<Path> before = lake.files();

    RunResult result =
        lake.con()
            .run(
                Pipeline.of(
                    List.of(
                        server
                            .task(Mode.APPEND, rowsOf("a", "b", "b"))
                            .check(Check.notNull("label")))),
                RunOptions.DEFAULTS.dryRun())
            .orThrow();

    assertThat(result.tasks().get(0).rowsWritten()).isEqualTo(1);
    assertThat(result.tasks().get(0).reason().orElseThrow())
        .contains("would send 1 request", "leaves out 2 rows");
    assertThat(server.prompts()).containsExactly("a");
    assertThat(lake.files()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aQueryWithoutRowsMakesAnEmptyTable() {
    lake.run(server.task(Mode.OVERWRITE, rowsOf("a") + " WHERE false"));

    assertThat(lake.rows("SELECT count(label) FROM t")).containsExactly("0");
  }

  @Test
  void mistakesInTheColumnsAreFoundBeforeAnyRequest() {
    assertThat(lake.failure(server.task(Mode.OVERWRITE, "SELECT 'a' AS bdy")))
        .contains("query of t:1: The prompt names {body}", "Did you mean");
    assertThat(lake.failure(server.task(Mode.OVERWRITE, "SELECT 'a' AS body, 1 AS LABEL")))
        .contains("The query has a column label, and so has the output");
    assertThat(lake.failure(server.task(Mode.OVERWRITE, "SELECT 'a' AS body, 'b' AS Body")))
        .contains("two columns called Body");
    assertThat(
            lake.failure(server.task(Mode.OVERWRITE, "SELECT 'a' AS body, 1 AS Tealrun__AI_Row")))
        .contains("keeps the name Tealrun__AI_Row for itself");
    assertThat(lake.failure(server.task(Mode.OVERWRITE, "SELECT 'a' AS body, count(*)")))
        .contains("has no name of its own");
    assertThat(lake.failure(server.task(Mode.OVERWRITE, "SELECT unnest(['a', NULL]) AS body")))
        .contains("t: Row 2", "A column of the prompt is NULL");
    assertThat(server.requests()).isEmpty();
  }

  @Test
  void anIncompleteTaskStopsTheRunBeforeItStarts() {
    AiTask task = server.task(Mode.OVERWRITE, rowsOf("a"));

    Map.of(
            task.prompt("{{body}}"), "t: It needs a prompt that names a column",
            task.prompt("{body} $day"), "t: The prompt uses $day, which has no value",
            task.system("{body}"), "t: The system message names a column",
            server.withoutOutput(Mode.OVERWRITE, "SELECT 1"), "t: It needs an output",
            server.task(Mode.VIEW, "SELECT 1"), "t: Mode view is for a SQL task")
        .forEach(
            (wrong, message) ->
                assertThatThrownBy(() -> lake.run(wrong))
                    .isInstanceOf(InvalidPipelineException.class)
                    .hasMessageContaining(message));
  }

  @Test
  void mistakesInAPipelineFileHaveTheirLine() {
    String model = "model: {url: 'https://example.com/v1', name: small}, ";

    Map.of(
            model + "output: {n: NUMBER}",
            "NUMBER is not a type of output",
            model + "output: {n: [a, a]}",
            "each listed once",
            model + "output: n, error_column: N",
            "'N' cannot name a column",
            model + "output: n, concurrency: 1000",
            "must be at most 256",
            "output: n, model: {url: nowhere, name: small}",
            "URL is not valid",
            "output: n, model: {url: 'https://example.com', name: small, apikey: x}",
            "Did you mean",
            "output: n, model: {url: 'https://example.com', name: small, options: {n: 2}}",
            "'n' cannot be an option")
        .forEach(
            (keys, message) ->
                assertThatThrownBy(
                        () ->
                            lake.load(
                                "tasks:\n- {ai: t, mode: append, prompt: '{a}',\n " + keys + "}"))
                    .hasMessageContainingAll("pipeline.yaml:3", message));
  }

  @Test
  void aTaskIsAnImmutableValue() {
    AiTask task = server.task(Mode.APPEND, "SELECT 1");

    assertThat(task.maxRequests(5).maxRequests()).isEqualTo(5);
    assertThat(task.maxRequests()).isEqualTo(1_000);
    assertThat(task)
        .isEqualTo(server.task(Mode.APPEND, "SELECT 1"))
        .hasSameHashCodeAs(server.task(Mode.APPEND, "SELECT 1"))
        .isNotEqualTo(task.system("Be brief."));
    assertThat(task.toString()).contains("small").doesNotContain(KEY);
  }
}
