package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.Outcome;
import io.tealrun.PipelineFile;
import io.tealrun.PlanPicture;
import io.tealrun.RunReport;
import io.tealrun.RunResult;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.internal.result.ImmutableRunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;

class ReportTest {
  @TempDir Path folder;

  @Test
  void aFailedRunIsReportedTaskByTask() throws Exception {
    Files.writeString(folder.resolve("a.sql"), "SELECT i AS id FROM range(1234) t(i)");
    Files.writeString(folder.resolve("b.sql"), "SELECT id % 2 AS id FROM a");
    Files.writeString(folder.resolve("c.sql"), "FROM b");

    Invocation run =
        run(
            """
        {sql: a, mode: overwrite, checks: [{min_rows: 1}]}, {sql: a, mode: ignore},
        {sql: b, mode: overwrite, checks: [{not_null: [id]}, {unique: [id]}]},
        {sql: c, mode: append, checks: [{min_rows: 1}]}""");

    assertThat(run.status()).as(run.err()).isEqualTo(1);
    List<String> tasks = texts("section");
    assertThat(tasks).hasSize(4);
    assertThat(tasks.get(0))
        .contains(
            "✓ succeeded",
            "dbo.a",
            "Version0",
            "Rows written1,234",
            " kB",
            "check passed\nmin_rows: 1",
            "range(1234)",
            "idBIGINT");
    assertThat(tasks.get(1)).contains("» skipped", "Reason");
    assertThat(tasks.get(2))
        .contains(
            "✗ failed",
            "check passed\nnot_null: [id]",
            "check failed\nunique: [id]",
            "failed on 2 rows.");
    assertThat(tasks.get(3)).contains("○ not run", "no result\nmin_rows: 1");
    assertThat(texts("text"))
        .containsExactly("a", "✓ succeeded", "a", "» skipped", "b", "✗ failed", "c", "○ not run");
    assertThat(Files.readString(report()))
        .doesNotContainPattern("<script|<link|src=|url\\(|@import|href=\"[^#]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      FROM people                     | append, checks: [{sql: FROM $result}] | failed on 2 rows.
      SELECT 1 id, name FROM people   | append, checks: [{not_null: [id]}, {accepted_values: {name: [x]}}] | failed on 2 rows.
      SELECT name FROM people         | merge, key: [name]                    | It repeats 1 key.
      FROM people                     | replace_where, where: id = 0          | It fails for 2 rows.
      SELECT name AS id FROM people   | append                                | Column id is INTEGER, which cannot hold a value exactly.
      SELECT name::INT id FROM people | append                                | Conversion Error: …
      SELECT strptime(name, '%Y') d FROM people | overwrite                   | Invalid Input Error: …
      """)
  void dataAppearsOnlyOnRequest(String sql, String mode, String error) throws Exception {
    Files.writeString(
        folder.resolve("people.sql"),
        "SELECT i::INT id, reverse('ecalevoL') AS name FROM range(1, 3) t(i)");
    Files.writeString(folder.resolve("people__again.sql"), sql);
    String tasks = "{sql: people, mode: overwrite}, {sql: people__again, mode: " + mode + "}";

    assertThat(run(tasks).err()).contains("Lovelace");
    assertThat(Files.readString(report()))
        .contains(error, "--report-rows")
        .doesNotContain("Lovelace");

    run(tasks, "--report-rows");
    assertThat(Files.readString(report())).contains("Lovelace");
  }

  @Test
  void usersTextStaysText() throws Exception {
    String hostile = "</pre><script>&lt;{}</script>";
    Files.writeString(folder.resolve("a.sql"), "SELECT 1 AS \"" + hostile + "\"");
    try (Tealrun con = Tealrun.connect(folder.toString(), "shop", "dbo", folder.toString())) {
      RunResult result =
          con.run(
              List.of(
                  Task.sql("a", Mode.OVERWRITE),
                  Task.java("b", task -> Outcome.failure(hostile + "\0"))));
      RunReport.to(report())
          .write(new ImmutableRunResult(hostile, result.tasks(), result.time(), result.plan()));
    }

    assertThat(texts("script")).isEmpty();
    assertThat(texts("code")).contains(hostile);
    assertThat(texts("pre")).contains("SELECT 1 AS \"" + hostile + "\"", hostile + "\uFFFD");
  }

  @Test
  void credentialsInSqlAreHidden() throws Exception {
    Files.writeString(
        folder.resolve("a.sql"),
        "SET VARIABLE api_key = 'hunter2'; SELECT 'https://me:hunter2@localhost/a.csv?sig=hunter2' AS url");

    run("{sql: a, mode: overwrite}", "--report-rows").result();

    assertThat(Files.readString(report()))
        .contains("api_key = '…'", "https://…@localhost/a.csv?sig=…")
        .doesNotContain("hunter2");
  }

  @Test
  void anInterruptedRunIsReported() throws Exception {
    RunReport report = RunReport.to(report());
    try (Tealrun con = Tealrun.connect(folder.toString(), "shop", "dbo")) {
      report.write(
          con.run(
              List.of(
                  Task.java(
                      "stop",
                      task -> {
                        throw new InterruptedException();
                      }))));
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(texts("section").get(0)).contains("because it was interrupted");
    try (Stream<Path> files = Files.list(report().getParent())) {
      assertThat(files).containsExactly(report());
    }
  }

  @ParameterizedTest
  @CsvSource({
    ".,it is a folder",
    "a.sql,not an .html file",
    "a.sql/out.html,Cannot write the report"
  })
  void aPathThatWillNotDoIsRefusedBeforeTheRun(String path, String reason) throws IOException {
    Files.writeString(folder.resolve("a.sql"), "SELECT 1 AS id");

    Invocation run =
        Invocation.of(
            Map.of(),
            "run",
            pipeline("{sql: a, mode: overwrite}"),
            "--report",
            folder.resolve(path).toString());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(reason);
    assertThat(folder.resolve("shop.Lakehouse")).doesNotExist();
    assertThat(folder.resolve("a.sql")).hasContent("SELECT 1 AS id");
  }

  @Test
  void theReadmeShowsTheSampleAsItIsDrawnToday() {
    Path sample = Path.of("..", "sample-sql").toAbsolutePath();
    try (Tealrun con = Tealrun.connect(folder.toString(), "retail", "dbo", sample.toString())) {
      RunResult run =
          con.run(PipelineFile.load(sample.resolve("pipeline.yaml"), Map.of()).pipeline());

      assertThat(Path.of("..", "docs", "pipeline.svg"))
          .as("the output of: tealrun plan sample-sql/pipeline.yaml --format svg")
          .usingCharset(UTF_8)
          .hasContent(PlanPicture.svg(run.plan()));
    }
  }

  private Path report() {
    return folder.resolve("reports/out.html");
  }

  private String pipeline(String tasks) throws IOException {
    return Files.writeString(
            folder.resolve("pipeline.yaml"),
            "{workspace: ., lakehouse: shop, tasks: [" + tasks + "]}")
        .toString();
  }

  private Invocation run(String tasks, String... options) throws IOException {
    return Invocation.of(
        Map.of(),
        Stream.concat(
                Stream.of("run", pipeline(tasks), "--report", report().toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** The page is also well-formed XML, so a strict parser can judge its escaping. */
  private List<String> texts(String tag) throws Exception {
    NodeList nodes =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(report().toFile())
            .getElementsByTagName(tag);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }
}
