package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
  private static final String ONE_TASK = "tasks: [{java: load}]\n";

  @TempDir Path folder;

  private Path file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("p.yaml"), yaml);
  }

  @Test
  void buildsTheSameValuesAsTheJavaApiFromAFileSavedOnWindows() throws IOException {
    var file =
        PipelineFile.load(
            file(
                "\uFEFF"
                    + """
        workspace: .\\lake
        lakehouse: 007
        params: {start: 2024-01-01}
        tasks:
          - java: load
            args: [orders.csv, 3, null]
          - sql: sales__new
            mode: Append
            timestamp_ntz: true
            params: {ids: [1, b]}
        """
                        .replace("\n", "\r\n")));

    assertThat(file.pipeline())
        .isEqualTo(
            Pipeline.of(
                    List.<Task>of(
                        Task.java("load", "orders.csv", 3, null),
                        Task.sql("sales__new", Mode.APPEND)
                            .timestampNtz()
                            .param("ids", List.of(1, "b"))))
                .param("start", LocalDate.of(2024, 1, 1))
                .baseFolder(folder)
                .named(folder.getFileName() + "/p.yaml"));
    assertThat(file.workspace()).contains(folder.resolve("lake").toString());
    assertThat(file.lakehouse()).contains("007");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      NO | NO | String
      007 | 007 | String
      1.10 | 1.10 | String
      1e3 | 1e3 | String
      12:30 | 12:30 | String
      '12' | 12 | String
      "true" | true | String
      -12 | -12 | Integer
      9007199254740993 | 9007199254740993 | Long
      99999999999999999999 | 99999999999999999999 | BigInteger
      0.25 | 0.25 | BigDecimal
      true | true | Boolean
      2024-01-01 | 2024-01-01 | LocalDate
      """)
  void typesValuesAlikeInTheFileAndOutsideIt(String written, String text, String type)
      throws IOException {
    Map<String, Object> params =
        PipelineFile.load(file(ONE_TASK + "params:\n  a: " + written), Map.of("b", written))
            .pipeline()
            .params();

    assertThat(params.get("a")).hasToString(text).isEqualTo(params.get("b"));
    assertThat(params.get("a").getClass().getSimpleName()).isEqualTo(type);
  }

  @Test
  void givenParametersOverrideTheFileAndItsTasks() throws IOException {
    Path file = file("params: {a: 1}\ntasks: [{java: load, params: {a: 2}}]");
    Pipeline pipeline =
        PipelineFile.load(file, Map.of("a", "x: y #z", "b", "[1, NO]", "c", "")).pipeline();

    assertThat(pipeline.params())
        .isEqualTo(Map.of("a", "x: y #z", "b", List.of(1, "NO"), "c", ""))
        .isEqualTo(pipeline.tasks().get(0).params());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      lakehuse: a | 1: Unknown key 'lakehuse'. Did you mean 'lakehouse'?
      schema: a~schema: b | 2: 'schema' appears twice
      schema: a | 1: 'tasks' is missing
      tasks: [] | 1: 'tasks' must be a list of at least one task
      tasks:~- sql: a | 2: 'mode' is missing
      tasks:~- sql: a~  mode: apend | 3: 'mode' is 'apend'
      tasks:~- sql: a~  mod: append | 3: Unknown key 'mod'. Did you mean 'mode'?
      tasks:~- java: a~  mode: append | 3: 'mode' does not apply to a java task
      tasks:~- java: a~  sql: b | 2: A task needs exactly one of sql, java
      tasks:~- java: ../a | 2: '../a' is not a task name
      tasks:~- java: a.java | 2: 'java' must be the task's name, without .java
      tasks:~- java: a~  args: [2024-02-30] | 3: 2024-02-30 is not a date
      tasks:~- java: a~  args: &x [*x] | 3: Each item of
      tasks:~- java: a~  args: [!env X] | 3: YAML tags are not supported
      tasks:~- java: a: b | 2: This is not valid YAML
      tasks: [java: a]~params: {$a: 1} | 2: '$a' is not a parameter name
      tasks: [java: a]~params:~  day: | 3: 'day' has no value
          tasks: [java: a]~threads: 0 | 2: 'threads' must be a whole number
      tasks: [java: a]~memory_limit: 4 | 2: 'memory_limit' must be a size
      tasks: [java: a]~allow_plain_http: no | 2: 'allow_plain_http' must be true or false
      tasks: [java: a]~time_zone: Europe/Olso | 2: 'Europe/Olso' is not a time zone
      """)
  void aMistakeNamesItsLine(String yaml, String message) throws IOException {
    Path file = file(yaml.replace('~', '\n'));

    assertThatThrownBy(() -> PipelineFile.load(file))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageStartingWith(file + ":" + message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bearer s3cret", "s3cret"})
  void aSecretPastedInPlaceOfItsVariableIsNotRepeated(String secret) throws IOException {
    Path file = file(ONE_TASK + "sql_folder_auth_env: " + secret);

    assertThatThrownBy(() -> PipelineFile.load(file).configure(Tealrun.builder()))
        .hasMessageContaining(
            ":2: 'sql_folder_auth_env' must be the name of an environment variable")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void refusesFilesPastTheLimits() throws IOException {
    Path large = file("#".repeat(2 << 20));
    assertThatThrownBy(() -> PipelineFile.load(large)).hasMessageContaining("larger than 1 MiB");

    Path aliased =
        file("tasks:\n- &t {java: a, args: [" + "a,".repeat(2000) + "]}\n" + "- *t\n".repeat(1000));
    assertThatThrownBy(() -> PipelineFile.load(aliased))
        .hasMessageContaining("more than a million values");
  }

  @Test
  void configuresAConnection() throws IOException {
    var file =
        PipelineFile.load(
            file(ONE_TASK + "workspace: .\nlakehouse: a\nthreads: 1\ntime_zone: Asia/Tokyo"));

    try (var con = file.configure(Tealrun.builder()).build()) {
      assertThat(
              con.sql("SELECT current_setting('TimeZone') || current_setting('threads')")
                  .value(String.class))
          .isEqualTo("Asia/Tokyo1");
    }
  }

  @Test
  void aColonInPlainSqlIsExplained(@TempDir Path parent) throws IOException {
    Path file =
        Files.writeString(parent.resolve("p.yaml"), "tasks:\n- sql: t\n  query: SELECT {a: 1}");

    assertThatThrownBy(() -> PipelineFile.load(file))
        .hasMessageContainingAll("p.yaml:3", "needs quotes");
  }
}
