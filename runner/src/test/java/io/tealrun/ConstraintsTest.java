package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** CHECK constraints and invariants. */
class ConstraintsTest {
  private static final String BAD = "SELECT 1 AS id, -7 AS amount";

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void noWayOfWritingGetsPastAConstraint() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS id, 5 AS amount");
    sql("ALTER TABLE t ADD CONSTRAINT Positive CHECK (amount > 0)");
    List<Path> before = lake.contents("t");

    List<ThrowingCallable> writes =
        List.of(
            () -> lake.append("t", BAD),
            () -> lake.overwrite("t", BAD),
            () -> sql("CREATE OR REPLACE TABLE t AS " + BAD),
            () -> sql(BAD).write().mode(Mode.REPLACE_WHERE).where("id = 1").saveAsTable("t"),
            () -> sql(BAD).write().mode(Mode.MERGE).key("id").saveAsTable("t"),
            () -> sql("INSERT INTO t VALUES (2, 1), (3, -7)"),
            () -> sql("UPDATE t SET amount = -7"),
            () ->
                sql(
                    "MERGE INTO t USING (SELECT 2 AS id) s USING (id) WHEN NOT MATCHED THEN INSERT VALUES (2, -7)"));
    assertThat(writes)
        .allSatisfy(
            write ->
                assertThatThrownBy(write)
                    .isInstanceOf(CheckFailedException.class)
                    .hasMessageContainingAll("constraint positive", "1 row", "-7"));
    assertThatThrownBy(() -> lake.append("t", "SELECT 2 AS id"))
        .hasMessageContaining("false or NULL");
    assertThat(lake.contents("t")).isEqualTo(before);

    sql("ALTER TABLE t DROP CONSTRAINT positive; ALTER TABLE t DROP CONSTRAINT IF EXISTS positive");
    assertThat(lake.append("t", BAD).version()).isEqualTo(3);
    assertThat(lake.actions("t", 1, "protocol").get(0).get("minWriterVersion").asInt())
        .isEqualTo(3);
  }

  @Test
  void addingChecksTheRowsThatAreThere() {
    lake.overwrite("t", BAD);

    assertThatThrownBy(() -> sql("ALTER TABLE t ADD CONSTRAINT c CHECK (amount > 0)"))
        .isInstanceOf(CheckFailedException.class)
        .hasMessageContaining("-7");
    assertThat(lake.commitFile("t", 1)).doesNotExist();
  }

  @Test
  void aConstraintAndARowThatBreaksItNeverBothWinARace() {
    Tealrun rival = lake.connect(builder -> builder);
    for (String table : List.of("t", "u", "v", "w")) {
      lake.overwrite(table, "SELECT 1 AS id, 5 AS amount");
      CompletableFuture<Throwable> insert =
          CompletableFuture.supplyAsync(
              () -> catchThrowable(() -> rival.sql("INSERT INTO " + table + " " + BAD)));
      Throwable add =
          catchThrowable(
              () -> sql("ALTER TABLE " + table + " ADD CONSTRAINT c CHECK (amount > 0)"));

      assertThat(Stream.of(add, insert.join()).filter(Objects::nonNull))
          .singleElement()
          .isInstanceOf(CheckFailedException.class);
    }
  }

  @Test
  void whatWouldMeanSomethingElseInSparkIsRefused() {
    sql("CREATE TABLE t (s VARCHAR, d DECIMAL(9, 2), f FLOAT, CONSTRAINT taken CHECK (d > 0))");

    Map.of(
            "ADD CONSTRAINT c CHECK (d::INT = 1)", "DuckDB rounds and Spark truncates",
            "ADD CONSTRAINT c CHECK (d / 3 > 1)", "/ of DECIMAL(9,2)",
            "ADD CONSTRAINT c CHECK (f > 0.1)", "a FLOAT with a DECIMAL",
            "ADD CONSTRAINT c CHECK (concat(s, 'a') = upper(s))", "function concat",
            "ADD CONSTRAINT c CHECK (missing > 1)", "missing, which is not a column",
            "ADD CONSTRAINT c CHECK (d + 1)", "not a condition",
            "ADD CONSTRAINT c CHECK (d > 1) NOT VALID", "found NOT",
            "ADD CONSTRAINT c UNIQUE (s)", "would not be kept",
            "ADD CONSTRAINT TAKEN CHECK (d > 1)", "already has a constraint",
            "DROP CONSTRAINT c", "has no constraint")
        .forEach(
            (clause, reason) ->
                assertThatThrownBy(() -> sql("ALTER TABLE t " + clause))
                    .isInstanceOf(QueryException.class)
                    .hasMessageContaining(reason));
  }

  @Test
  void createTableTakesChecks() {
    sql(
        "CREATE TABLE t (\"a b\" INT CHECK (\"a b\" > 0) NOT NULL, s VARCHAR, CHECK (s LIKE 'it''s\\%'))");

    assertThat(lake.actions("t", 0, "metaData").get(0).get("configuration").properties())
        .map(property -> property.getKey() + "=" + property.getValue().asText())
        .contains(
            "delta.constraints.a b_check=`a b` > 0",
            "delta.constraints.check=`s` LIKE 'it\\'s\\\\\\\\%'");
    sql("INSERT INTO t VALUES (1, 'it''s\\x')");
    assertThatThrownBy(() -> sql("INSERT INTO t VALUES (1, 'it''s%')"))
        .hasMessageContaining("constraint check");
  }

  @Test
  void anOverwriteKeepsWhatRulesRead() throws IOException {
    sql("CREATE TABLE t (id INT, amount BIGINT)");
    RuledTables.declare(lake, Map.of("amount", RuledTables.invariant("amount > 0")));

    lake.overwrite("t", "SELECT 'x' AS other, 2 AS amount");

    assertThat(lake.columns("t")).containsExactly("other VARCHAR", "amount BIGINT");
    assertThatThrownBy(() -> lake.overwrite("t", BAD)).hasMessageContaining("invariant of amount");
    assertThatThrownBy(() -> lake.overwrite("t", "SELECT 1 AS id"))
        .hasMessageContaining("needs column amount");
    assertThatThrownBy(() -> sql("CREATE OR REPLACE TABLE t (amount VARCHAR)"))
        .hasMessageContaining("needs column amount");
  }

  @Test
  void aRuleThatCannotBeEvaluatedStillLetsRowsBeDeleted() throws IOException {
    lake.overwrite("t", "FROM range(3) r(id)");
    RuledTables.declare(lake, Map.of("id", RuledTables.invariant("hash(id) <> 0")));

    assertThatThrownBy(() -> sql("UPDATE t SET id = error('ran')"))
        .hasMessageContaining("function hash");
    sql("DELETE FROM t WHERE id = 1");

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("0", "2");
  }

  @Test
  void aScriptPlansAndRunsWithItsOwnConstraint() throws IOException {
    Path script =
        Files.writeString(
            lake.folder().resolve("load.sql"),
            "CREATE TABLE t (id INT, amount INT); ALTER TABLE t ADD CONSTRAINT c CHECK (amount > 0); CREATE OR REPLACE TABLE t AS SELECT 1 AS id");
    Pipeline pipeline = Pipeline.of(List.of(Task.script(script)));

    assertThat(lake.con().plan(pipeline).sound()).isFalse();
    assertThatThrownBy(() -> lake.con().run(pipeline).orThrow())
        .hasMessageContaining("needs column amount");
  }

  private Result sql(String text) {
    return lake.con().sql(text);
  }
}
