package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What writes and pipelines say of their tables: descriptions, comments and properties. */
class DescriptionsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String said() {
    TableSummary table = lake.con().tables().get(0);
    return table.description().orElse("none") + " " + table.columnComments();
  }

  private ResultWriter writer(Mode mode) {
    return lake.con().sql("SELECT 1 AS id, {'a': 2} AS s").write().mode(mode);
  }

  private Pipeline file(String name, String yaml) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve(name), yaml)).pipeline();
  }

  private Map<String, String> properties(String table) {
    return lake.actions(table, 0, "metaData")
        .get(0)
        .get("configuration")
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  @Test
  void theyOutlastOverwritesAndGoBackWithARestore() {
    writer(Mode.OVERWRITE)
        .description("Orders")
        .column("ID", "The key")
        .column("s.a", "Inner")
        .saveAsTable("t");
    lake.overwrite("t", "SELECT 3 AS id, {'a': 4, 'b': 5} AS s, 6 AS n");
    assertThat(said()).isEqualTo("Orders {id=The key, s.a=Inner}");

    lake.con().sql("COMMENT ON TABLE t IS $$It's new$$; COMMENT ON COLUMN dbo.t.id IS NULL");
    assertThat(said()).isEqualTo("It's new {s.a=Inner}");
    lake.con().sql("COMMENT ON TABLE t IS NULL");
    assertThat(said()).isEqualTo("none {s.a=Inner}");

    lake.con().restore("t", 0);
    assertThat(said()).isEqualTo("Orders {id=The key, s.a=Inner}");
  }

  @Test
  void theyAreCommittedOnceWhenNoRowChanges() {
    writer(Mode.APPEND).batchId("b").saveAsTable("t");

    for (int again = 0; again < 2; again++) {
      assertThat(writer(Mode.MERGE).key("id").description("Merged").saveAsTable("t").version())
          .isEqualTo(1);
    }
    for (int again = 0; again < 2; again++) {
      assertThat(writer(Mode.APPEND).batchId("b").column("id", "Key").saveAsTable("t").version())
          .isEqualTo(2);
    }
    writer(Mode.IGNORE).description("Ignored").saveAsTable("t");

    assertThat(said()).isEqualTo("Merged {id=Key}");
    assertThat(lake.rows("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void aCommentDoesNotMakeAnUnchangedAppendRunAgain() {
    Pipeline pipeline = Pipeline.of(List.of(lake.task("t", Mode.APPEND, "SELECT 1 AS id")));
    lake.con().run(pipeline).orThrow();
    lake.con().sql("COMMENT ON TABLE t IS 'x'");

    lake.con().run(pipeline, RunOptions.DEFAULTS.changedOnly()).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void secretsAndUnknownColumnsAreRefused() {
    String secret = Environment.secret("TEALRUN_TEST_SECRET");
    lake.append("t", "SELECT 1 AS id");

    assertThat(
            List.<Runnable>of(
                () -> writer(Mode.OVERWRITE).description(secret).saveAsTable("t"),
                () -> writer(Mode.OVERWRITE).column("id", secret).saveAsTable("t"),
                () -> lake.con().sql("COMMENT ON TABLE t IS ?", secret),
                () -> lake.con().sql("COMMENT ON COLUMN t.id IS ?", secret),
                () -> lake.con().sql("ALTER TABLE t SET TBLPROPERTIES (a = ?)", secret),
                () ->
                    lake.con()
                        .run(
                            Pipeline.of(List.of(lake.task("u", Mode.APPEND, "FROM t")))
                                .property("a", secret))))
        .allSatisfy(
            call -> assertThatThrownBy(call::run).hasMessageContaining("would store a secret"));
    assertThatThrownBy(() -> writer(Mode.OVERWRITE).column("idd", "x").saveAsTable("t"))
        .hasMessageContaining("idd");
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @Test
  void aPipelinesPropertiesGoToTheTablesThatItCreates() throws IOException {
    lake.append("old", "SELECT 1 AS id");
    Files.writeString(
        lake.folder().resolve("s.sql"),
        "CREATE TABLE scripted (id INT); CREATE OR REPLACE TABLE old AS SELECT 2 AS id");
    file(
        "child.yaml",
        "properties: {team: child}\ntasks: [{sql: nested, query: FROM old, mode: append}]");
    Pipeline parent =
        file(
            "p.yaml",
            """
        properties: {delta.enableDeletionVectors: true, team: parent}
        tasks:
          - {sql: a, query: FROM old, mode: overwrite, description: Costs $5, columns: {id: The key}}
          - {sql: own, query: FROM old, mode: append, properties: {DELTA.enabledeletionvectors: false}}
          - script: s.sql
          - pipeline: child.yaml
        """);
    JavaTask code =
        context -> {
          context.sql("FROM old").write().mode(Mode.APPEND).saveAsTable("saved");
          context.sql("CREATE TABLE made (id INT)");
          return Outcome.success();
        };

    lake.con().run(parent).orThrow();
    lake.con()
        .run(Pipeline.of(List.of(Task.java("code", code))).property("team", "java"))
        .orThrow();

    String vectors = "delta.enableDeletionVectors";
    assertThat(properties("a"))
        .isEqualTo(properties("scripted"))
        .isEqualTo(Map.of(vectors, "true", "team", "parent"));
    assertThat(properties("own")).isEqualTo(Map.of(vectors, "false", "team", "parent"));
    assertThat(properties("nested")).isEqualTo(Map.of(vectors, "true", "team", "child"));
    assertThat(properties("saved")).isEqualTo(properties("made")).isEqualTo(Map.of("team", "java"));
    assertThat(lake.commitFile("old", 1)).content().doesNotContain("metaData", "protocol");
    assertThat(said()).isEqualTo("Costs $5 {id=The key}");
    assertThatThrownBy(
            () ->
                file("bad.yaml", "tasks: [{sql: a, mode: append}]\nproperties: {delta.nothing: 1}"))
        .hasMessageContaining("bad.yaml:2");
  }
}
