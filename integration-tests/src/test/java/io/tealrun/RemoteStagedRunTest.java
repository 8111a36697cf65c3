package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs that publish at their end, and dry runs, on OneLake. */
class RemoteStagedRunTest {
  @RegisterExtension final TestOneLake lake = new TestOneLake();

  private static final List<Task> TASKS =
      List.of(
          Task.sql("t", Mode.MERGE)
              .query("SELECT unnest([0, 10]) AS id, 0 AS p, 'new' AS v")
              .key("id"),
          Task.sql("t__again", Mode.MERGE).query("SELECT 2 AS id, 0 AS p, 'new' AS v").key("id"),
          Task.sql("gold.v", Mode.VIEW).query("FROM t WHERE v = 'new'"),
          Task.sql("u", Mode.APPEND)
              .query("SELECT id, _change_type AS type FROM changes('t') WHERE p = 0"),
          Task.export("e", "Files/out.csv").query("SELECT id FROM gold.v ORDER BY id"));

  private static Pipeline atEnd(Task... more) {
    return Pipeline.of(Stream.concat(TASKS.stream(), Stream.of(more)).toList())
        .named("p")
        .publish(Publish.AT_END);
  }

  @BeforeEach
  void makeTable() {
    try (Tealrun con = lake.builder().build()) {
      con.sql("SELECT range::INT AS id, id % 2 AS p, 'old' AS v FROM range(6)")
          .write()
          .mode(Mode.OVERWRITE)
          .partitionBy("p")
          .property("delta.enableDeletionVectors", "true")
          .property("delta.enableChangeDataFeed", "true")
          .saveAsTable("t");
    }
    lake.server.takeTraffic();
  }

  @Test
  void aDryRunOnlyReadsAndOnlyTheFilesThatDiffer() {
    try (Tealrun con = lake.builder().build()) {
      RunResult result =
          con.run(
                  atEnd().notifying(Webhook.to(lake.server.endpoint() + "/hook")),
                  RunOptions.DEFAULTS.dryRun())
              .orThrow();

      assertThat(result.differences())
          .extracting(TableDifference::rows)
          .containsExactly(
              Optional.of(new ChangedRows(1, 2, 0)),
              Optional.of(new ChangedRows(4, 0, 0)),
              Optional.empty());
      assertThat(
              lake.server
                  .takeTraffic()
                  .where(request -> !Set.of("GET", "HEAD").contains(request.method()))
                  .paths())
          .isEmpty();
    }
    try (Tealrun con = lake.builder().build()) {
      con.run(
              Pipeline.of(
                  List.of(
                      Task.sql("t", Mode.REPLACE_WHERE)
                          .query("SELECT 0 AS id, 0 AS p, 'old' AS v")
                          .where("p = 0"))),
              RunOptions.DEFAULTS.dryRun())
          .orThrow();

      assertThat(lake.server.takeTraffic().dataReads().paths())
          .singleElement()
          .asString()
          .contains("p=0");
    }
  }

  @Test
  void aRunIsPublishedOnlyIfItPasses() {
    Set<String> before = Set.copyOf(lake.lakehouse.files("Tables").keySet());
    try (Tealrun con = lake.builder().build()) {
      assertThatThrownBy(
              () ->
                  con.run(atEnd(Task.sql("w", Mode.APPEND).query("FROM '$files_url/*.csv'")))
                      .orThrow())
          .hasMessageContaining("not published yet");
      assertThat(lake.lakehouse.files("Tables")).containsOnlyKeys(before);
      con.run(atEnd()).orThrow();
    }
    try (Tealrun con = lake.builder().build()) {
      assertThat(con.sql("SELECT id FROM gold.v ORDER BY id").list(Integer.class))
          .containsExactly(0, 2, 10);
      assertThat(con.sql("SELECT count(*) FROM u").value(Long.class)).isEqualTo(4);
      assertThat(con.files().readString("out.csv")).isEqualTo("id\n0\n2\n10\n");
    }
  }
}
