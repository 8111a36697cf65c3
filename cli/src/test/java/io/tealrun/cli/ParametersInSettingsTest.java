package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersInSettingsTest {
  @TempDir Path folder;

  private Invocation run(String yaml, String... options) throws IOException {
    Files.writeString(folder.resolve("t.sql"), "SELECT 1 AS n");
    Path file = Files.writeString(folder.resolve("p.yaml"), yaml);
    return Invocation.of(
        Map.of(),
        Stream.concat(Stream.of("run", file.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void eachEnvironmentGetsItsOwnTables() throws IOException {
    Files.writeString(
        folder.resolve("child_dev.yaml"),
        """
        workspace: ./lake_$env
        tasks: [{sql: t, mode: append, properties: {owner: $env team, price: $USD}}]
        """);
    run(
            """
        workspace: ./lake_$env
        lakehouse: shop_${env}_1
        schema: $env
        threads: $threads
        params: {env: prod, threads: 1, mode: overwrite}
        tasks: [{sql: t, mode: $mode}, {pipeline: child_$env.yaml}]
        """,
            "--param",
            "env=dev")
        .result();
    assertThat(
            folder.resolve(
                "lake_dev/shop_dev_1.Lakehouse/Tables/dev/t/_delta_log/00000000000000000001.json"))
        .content()
        .contains("\"owner\":\"dev team\"", "\"price\":\"$USD\"");
  }

  @Test
  void argumentsAndInputsTakeTheTasksParameters() throws IOException {
    Files.writeString(folder.resolve("copy.sql"), "FROM source");
    Files.writeString(
        folder.resolve("say.java"),
        """
        public class Say implements JavaTask {
          public Outcome run(TaskContext task) {
            task.log(task.args() + " " + task.args().get(0).getClass().getSimpleName());
            return Outcome.success();
          }
        }""");
    Invocation run =
        run(
            """
        workspace: .
        lakehouse: shop
        params: {day: 2024-01-01, other: $day}
        tasks:
          - {sql: t, mode: append}
          - {sql: copy, mode: append, inputs: {source: $table}, params: {table: t}}
          - {java: say, args: [$day, in/$day.csv, $$day, pa$word, $other]}
        """);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err())
        .contains("[2024-01-01, in/2024-01-01.csv, $day, pa$word, $day] LocalDate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      workspace: ./lake_$evn, lakehouse: shop                        | $evn has no value. Did you mean 'env'?
      workspace: ., lakehouse: $evn                                  | $evn has no value
      workspace: ., lakehouse: shop, schema: $evn                    | $evn has no value
      workspace: ., lakehouse: shop, cache_folder: ./$evn            | $evn has no value
      workspace: ., lakehouse: shop, name: load-$lh                  | $lh has no value until
      workspace: ., lakehouse: shop, attach: {a: {workspace: ./$evn}} | $evn has no value
      """)
  void aNameWithoutAValueIsNeverTakenAsWritten(String settings, String error) throws IOException {
    Invocation run = run("{" + settings + ", params: {env: dev}, tasks: [{sql: t, mode: append}]}");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("p.yaml:1: " + error);
  }

  @Test
  void aParameterCannotBeSetToItself() throws IOException {
    Invocation run =
        run(
            "{workspace: ., lakehouse: shop, params: {day: 1}, tasks: [{sql: t, mode: append, params: {day: $day}}]}");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("taken as written");
  }

  @Test
  void twoDollarSignsAreOne() throws IOException {
    run("{workspace: ./a$$b, lakehouse: shop, tasks: [{sql: t, mode: append}]}").result();
    assertThat(folder.resolve("a$b/shop.Lakehouse")).isDirectory();
  }

  @Test
  void aMistypedParameterIsBadUsage() throws IOException {
    Invocation run =
        run(
            "{workspace: ./$env, lakehouse: shop, params: {env: prod}, tasks: [{sql: t, mode: append}]}",
            "--param",
            "Env=dev");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Did you mean 'env'?");
    assertThat(folder.resolve("prod")).doesNotExist();
  }
}
