package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a connection came by the values that it keeps, writes and runs know where from. */
class KeptValuesTest {
  private static final RunOptions RESUME = RunOptions.DEFAULTS.resume();
  private static final String TYPE = "CREATE OR REPLACE TYPE e AS ENUM (SELECT id::TEXT e FROM t);";
  private static final String LABELS = "SELECT unnest(enum_range(NULL::e))::INT AS id";
  private static final String BY_NAME = "CREATE TEMP TABLE x AS FROM t";
  private static final String BY_PATH = "CREATE TEMP TABLE x AS FROM read_parquet('@')";

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.overwrite("t", "SELECT 1 AS id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BY_PATH,
        "CREATE VIEW v AS FROM '@'; CREATE TEMP TABLE x AS FROM v",
        "CREATE TEMP TABLE x AS FROM '@' UNION FROM t WHERE id < 0",
        "SET VARIABLE v = (FROM '@'); CREATE VIEW x AS SELECT getvariable('v')",
        "SET VARIABLE p = '@'; CREATE TEMP TABLE x AS FROM read_parquet(getvariable('p'))",
        TYPE + "CREATE VIEW x AS " + LABELS,
        TYPE + "CREATE TEMP TABLE x AS " + LABELS,
        TYPE + "CREATE TYPE f AS e[]; CREATE VIEW x AS SELECT len(enum_range((NULL::f)[1]))",
        "ATTACH '#' AS m; CREATE TABLE m.y AS FROM t; CREATE VIEW x AS FROM m.y",
        "ATTACH '#' AS m; CREATE TABLE m.main.y (id INT); INSERT INTO m.y FROM t; CREATE VIEW x AS FROM m.main.y"
      })
  void aWriteFromStaleValuesIsRefused(String setup) {
    lake.con().sql(withPath(setup));
    anotherWriterAppends();

    assertThatThrownBy(() -> lake.con().sql("INSERT INTO t FROM x"))
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TYPE + "CREATE OR REPLACE TEMP TABLE x AS " + LABELS,
        "CREATE OR REPLACE TEMP TABLE x AS FROM read_parquet(getvariable('p'))"
      })
  void valuesThatAreMadeAnewAreTrustedAgain(String setup) {
    lake.con().sql(withPath("SET VARIABLE p = '@';" + setup));
    anotherWriterAppends();

    lake.con().sql(setup + "; INSERT INTO t FROM x");

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1", "1", "2", "2");
  }

  @Test
  void aTaskThatUsesATypeFromAQueryIsNotTakenForUnchanged() throws IOException {
    Pipeline pipeline = script(TYPE + "CREATE OR REPLACE TABLE labels AS " + LABELS);
    run(pipeline, RunOptions.DEFAULTS).orThrow();
    anotherWriterAppends();

    run(pipeline, RunOptions.DEFAULTS.changedOnly()).orThrow();

    assertThat(lake.rows("FROM labels ORDER BY id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BY_NAME,
        "SET VARIABLE m = (SELECT max(id) FROM t); CREATE VIEW x AS SELECT getvariable('m') AS id",
        TYPE + "CREATE VIEW x AS " + LABELS
      })
  void aSelectedTaskWhoseValuesSawALaterCommitRunsAgain(String setup) throws IOException {
    Pipeline pipeline = broken(setup, "CREATE OR REPLACE TABLE delta AS");
    run(pipeline, RunOptions.DEFAULTS.select("delta")).orThrow();

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM delta")).containsExactly("10");
  }

  @Test
  void suchATaskIsRefusedIfItAppends() throws IOException {
    lake.overwrite("delta", "SELECT 0 AS id");
    Pipeline pipeline = broken(BY_NAME, "INSERT INTO delta");
    run(pipeline, RunOptions.DEFAULTS.select("delta")).orThrow();

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("other values");
  }

  @Test
  void aResumptionIsRefusedIfFilesThatWereReadByPathHaveChanged() throws IOException {
    Pipeline pipeline = broken(BY_PATH, "CREATE OR REPLACE TABLE delta AS");

    assertThatThrownBy(() -> run(pipeline, RESUME).orThrow())
        .hasMessageContainingAll("Cannot resume", "dbo.t");
    assertThat(lake.tableFolder("delta").resolve("_delta_log")).doesNotExist();
  }

  @Test
  void valuesDoNotSeeTheCommitOfAJavaTaskThatWentOnToFail() throws IOException {
    var fails = new AtomicBoolean(true);
    Task replace =
        Task.java(
            "replace",
            task -> {
              task.sql("SELECT 10 AS id").write().mode(Mode.OVERWRITE).saveAsTable("t");
              task.sql(fails.get() ? "FROM missing" : "FROM x")
                  .write()
                  .mode(Mode.OVERWRITE)
                  .saveAsTable("earlier");
              return Outcome.success();
            });
    Task keep = Task.script(Files.writeString(lake.folder().resolve("s.sql"), BY_NAME));
    Pipeline pipeline = Pipeline.of(List.of(keep, replace)).named("nightly");
    assertThat(run(pipeline, RunOptions.DEFAULTS).succeeded()).isFalse();
    fails.set(false);

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM earlier")).containsExactly("1");
  }

  @Test
  void aResumptionIsRefusedIfADoneTaskFilledATemporaryTableThatOthersUse() throws IOException {
    Path script = Files.writeString(lake.folder().resolve("s.sql"), "CREATE TEMP TABLE x (id INT)");
    List<Task> tasks =
        List.of(
            Task.script(script),
            lake.task("fill", Mode.OVERWRITE, "INSERT INTO x FROM t; SELECT 1 AS n"),
            lake.task("copy", Mode.OVERWRITE, "SELECT id FROM x, gate"));
    Pipeline pipeline = Pipeline.of(tasks).named("nightly");
    assertThat(run(pipeline, RunOptions.DEFAULTS).succeeded()).isFalse();
    lake.append("gate", "SELECT 7 AS n");

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("task fill changed x");
  }

  /** A run that added 10 to t after making x, and failed to write the rows that x lacks. */
  private Pipeline broken(String setup, String write) throws IOException {
    Pipeline pipeline =
        script(
            "%s; INSERT INTO t VALUES (10); %s SELECT id FROM t, gate WHERE id NOT IN (FROM x)"
                .formatted(setup, write));
    assertThat(run(pipeline, RunOptions.DEFAULTS).succeeded()).isFalse();
    lake.append("gate", "SELECT 7 AS n");
    return pipeline;
  }

  private Pipeline script(String sql) throws IOException {
    Task script = Task.script(Files.writeString(lake.folder().resolve("s.sql"), withPath(sql)));
    return Pipeline.of(List.of(script)).named("nightly");
  }

  private RunResult run(Pipeline pipeline, RunOptions options) {
    return lake.connect(builder -> builder).run(pipeline, options);
  }

  private String withPath(String sql) {
    return sql.replace("@", lake.tableFolder("t") + "/*.parquet")
        .replace("#", lake.folder().resolve("m.duckdb").toString());
  }

  private void anotherWriterAppends() {
    lake.connect(builder -> builder).sql("INSERT INTO t VALUES (2)");
  }
}
