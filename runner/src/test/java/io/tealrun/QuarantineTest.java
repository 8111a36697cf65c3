package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows are quarantined, and how they are kept. */
class QuarantineTest {
  @RegisterExtension final TestLake lake = new TestLake();

  static SqlTask task(Mode mode, String query, Check... checks) {
    SqlTask task = Task.sql("t", mode).query(query);
    for (Check check : checks) {
      task = task.check(check.onFailure(Check.OnFailure.QUARANTINE));
    }
    return task;
  }

  private static String values(String rows) {
    return "SELECT id::INT AS id, v::INT AS v FROM (VALUES " + rows + ") x(id, v)";
  }

  private List<String> bad() {
    return lake.rows("SELECT id, v FROM t_quarantine");
  }

  @Test
  void badRowsLeaveBeforeTheModeSeesThemAndTheQueryRunsOnce() {
    lake.overwrite("p", "SELECT range AS id FROM range(3)");
    lake.con().sql("CREATE SEQUENCE runs");
    SqlTask task =
        task(
                Mode.MERGE,
                "SELECT *, nextval('runs') AS n FROM ("
                    + values("(1, 1), (NULL, 7), (2, 2), (3, 0), (4, NULL)")
                    + ")",
                Check.notNull("id"),
                Check.references("v", "p.id").named("known v"),
                Check.acceptedValues("v", 0, 1, 7),
                Check.sql("FROM $result WHERE v = 0").named("zero"))
            .key("id")
            .check(Check.minRows(2));
    RunResult result = lake.run(task);

    result.orThrow();
    assertThat(lake.rows("SELECT id FROM t")).containsExactlyInAnyOrder("1", "4");
    assertThat(
            lake.rows(
                "SELECT id, _reasons, _task, _run_id = '" + result.runId() + "' FROM t_quarantine"))
        .containsExactlyInAnyOrder(
            "NULL|not_null [id]; known v|t|true", "2|accepted_values of v|t|true", "3|zero|t|true");
    assertThat(result.tasks().get(0).reason().orElseThrow())
        .contains("3 rows are quarantined in dbo.t_quarantine", "known v: 1");
    assertThat(lake.rows("SELECT nextval('runs')")).containsExactly("6");
  }

  @Test
  void aFailingCheckLeavesBothTablesAlone() {
    assertThat(
            lake.run(
                    task(Mode.APPEND, values("(1, 1), (NULL, 2)"), Check.notNull("id"))
                        .check(Check.minRows(2)))
                .succeeded())
        .isFalse();
    assertThat(lake.con().tables()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      APPEND; (3, 10), (4, 40), (4, 40), (5, 50), (6, 50), (7, NULL), (8, NULL); 1 2 4 7 8; 3 4 5 6
      OVERWRITE; (3, 10); 3;
      REPLACE_WHERE; (2, 20), (3, 10); 1 2; 3
      MERGE; (1, 20), (2, 10); 1 2;
      MERGE; (1, 20), (3, 10), (4, 40); 1 2 4; 1 3
      """)
  void uniqueLooksAtTheRowsThatStay(
      Mode mode, String rows, String kept, @Nullable String quarantined) {
    lake.overwrite("t", values("(1, 10), (2, 20)"));
    SqlTask task = task(mode, values(rows), Check.unique("v")).check(Check.unique("v"));
    lake.run(
            mode == Mode.MERGE
                ? task.key("id")
                : mode == Mode.REPLACE_WHERE ? task.where("id >= 2") : task)
        .orThrow();

    assertThat(String.join(" ", lake.rows("SELECT id FROM t ORDER BY 1"))).isEqualTo(kept);
    assertThat(String.join(" ", lake.rows("SELECT id FROM t_quarantine ORDER BY 1")))
        .isEqualTo(quarantined == null ? "" : quarantined);
  }

  @Test
  void theChildrenOfAQuarantinedRowFollowIt() {
    lake.overwrite("t", values("(1, NULL)"));
    Check parent = Check.references("v", "t.id");
    lake.run(
            task(Mode.APPEND, values("(2, 1), (3, 2), (4, 9), (5, 4), (6, 5)"), parent)
                .check(parent))
        .orThrow();
    assertThat(bad()).containsExactlyInAnyOrder("4|9", "5|4", "6|5");
  }

  @ParameterizedTest
  @EnumSource(names = {"OVERWRITE", "MERGE", "REPLACE_WHERE"})
  void runningAgainAddsOnlyTheBadRowsThatAreNew(Mode mode) {
    for (String more : List.of("", "", ", (NULL, 3), (NULL, 2)")) {
      SqlTask task = task(mode, values("(1, 1), (NULL, 2), (NULL, 2)" + more), Check.notNull("id"));
      lake.run(
              mode == Mode.MERGE
                  ? task.key("id")
                  : mode == Mode.REPLACE_WHERE ? task.where("id > 0") : task)
          .orThrow();
    }
    assertThat(bad()).containsExactlyInAnyOrder("NULL|2", "NULL|2", "NULL|2", "NULL|3");
    assertThat(lake.rows("FROM t")).containsExactly("1|1");
  }

  @Test
  void anyColumnsFit() {
    lake.con().sql("CREATE TABLE t_quarantine AS SELECT 1 AS v LIMIT 0");
    lake.con()
        .sql("ALTER TABLE t_quarantine SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')");
    lake.run(task(Mode.OVERWRITE, values("(NULL, 1)"), Check.notNull("id"))).orThrow();
    lake.con().sql("DROP TABLE t");
    lake.run(
            task(
                Mode.OVERWRITE,
                "SELECT NULL::INT AS id, 'x' AS v, [{'a b': 1}] AS \"l m\", 'q' AS _task, 'c' AS _change_type, 170141183460469231731687303715884105727 AS h, TIMESTAMP '2024-01-02 03:04:05' AS ts, 1::VARIANT AS w",
                Check.notNull("id")))
        .orThrow();
    lake.run(
            task(
                Mode.APPEND,
                "SELECT NULL AS id, NULL AS v, [] AS \"l m\" UNION ALL SELECT NULL, NULL, []",
                Check.notNull("id")))
        .orThrow();
    lake.run(task(Mode.APPEND, "SELECT 5 AS id, NULL AS ts, [] AS \"l m\"", Check.notNull("id")))
        .orThrow();

    assertThat(
            lake.rows(
                "SELECT v, v_varchar, l_m, source_task, source_change_type, h[:4], year(ts), w FROM t_quarantine WHERE l_m IS DISTINCT FROM '[]'"))
        .containsExactlyInAnyOrder(
            "1|NULL|NULL|NULL|NULL|NULL|NULL|NULL", "NULL|x|[{\"a b\":1}]|q|c|1701|2024|1");
    assertThat(lake.rows("SELECT id FROM t")).containsExactly("5");
  }

  @Test
  void filesWhoseRowsAreAllBadAreTakenAndValuesAreStillTraced() throws IOException {
    lake.overwrite("t", values("(1, 1)"));
    Path landing = Files.createDirectory(lake.folder().resolve("landing"));
    SqlTask task =
        task(Mode.APPEND, "FROM read_csv($new_files)", Check.notNull("id"))
            .newFiles(landing + "/*.csv");
    Files.writeString(landing.resolve("a.csv"), "id,v\n,2\n");
    lake.run(task).orThrow();
    lake.run(task).orThrow();
    assertThat(bad()).containsExactly("NULL|2");

    Files.writeString(landing.resolve("b.csv"), "id,v\n,2\n3,3.5\n");
    assertThatThrownBy(lake.run(task)::orThrow).hasMessageContainingAll("b.csv", "3.5");
    Files.writeString(landing.resolve("b.csv"), "id,v\n,2\n3,3\n,oops\n");
    lake.run(task).orThrow();
    assertThat(lake.rows("SELECT v, v_varchar FROM t_quarantine"))
        .containsExactlyInAnyOrder("2|NULL", "NULL|2", "NULL|oops");
  }

  @Test
  void changesAreTakenOnceAndDeletedRowsAreExempt() {
    lake.overwrite("s", values("(NULL, 1)"));
    SqlTask task =
        task(Mode.APPEND, "SELECT id, v, _change_type FROM changes('s')", Check.notNull("id"));
    lake.run(task).orThrow();
    lake.run(task).orThrow();
    lake.con().run(Pipeline.of(List.of(task)), RunOptions.DEFAULTS.fullRefresh()).orThrow();
    lake.con().sql("DELETE FROM s");
    lake.run(task).orThrow();

    assertThat(bad()).containsExactly("NULL|1");
    assertThat(lake.rows("FROM t")).containsExactly("NULL|1|delete");
  }

  @Test
  void theQuarantineTableIsThereForItsReadersWithoutBadRows() {
    Pipeline pipeline =
        Pipeline.of(
            List.of(
                task(
                    Mode.APPEND,
                    values("(1, 1)"),
                    Check.notNull("id"),
                    Check.sql("FROM $result WHERE v < 0")),
                Task.sql("n", Mode.OVERWRITE)
                    .query("SELECT count(_reasons) AS n FROM t_quarantine")));
    assertThat(lake.con().plan(pipeline).tasks().stream().flatMap(task -> task.findings().stream()))
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.NOTE);
    assertThat(lake.con().plan(pipeline).tasks().get(1).after()).containsExactly(0);
    lake.con().run(pipeline).orThrow();
    assertThat(lake.rows("FROM n")).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'infinity'::DATE",
        "DATE '0001-01-01'",
        "DATE '20000-01-01'",
        "'-infinity'::TIMESTAMPTZ",
        "TIMESTAMPTZ '1500-01-01 00:00:00+00'",
        "'2024-01-01 00:00:00.123456789'::TIMESTAMP_NS",
        "'nan'::DOUBLE",
        "'a'::ENUM('a')",
        "from_hex('ff')",
        "MAP {1: 2}"
      })
  void aValueThatNoTableTakesStillArrives(String value) {
    lake.run(task(Mode.APPEND, "SELECT NULL::INT AS id, " + value + " AS v", Check.notNull("id")))
        .orThrow();
    assertThat(lake.rows("SELECT count(*) FROM t_quarantine WHERE concat(*COLUMNS('^v')) <> ''"))
        .containsExactly("1");
  }

  @Test
  void aDeleteEventNeedsOnlyItsKeyAndSequence() {
    lake.run(
            Task.sql("t", Mode.MERGE)
                .query(
                    "FROM (VALUES (1, 1, 'I', 'a'), (1, 2, 'D', NULL), (2, 1, 'I', NULL), (NULL, 1, 'D', NULL), (3, 1, 'I', 'c')) e(id, seq, op, v)")
                .key("id")
                .sequenceBy("seq")
                .deleteWhen("op = 'D' OR op = 'X'")
                .check(Check.notNull("id", "v").onFailure(Check.OnFailure.QUARANTINE)))
        .orThrow();

    assertThat(lake.rows("SELECT id FROM t")).containsExactly("3");
    assertThat(lake.rows("SELECT id FROM t_quarantine ORDER BY 1")).containsExactly("2", "NULL");
  }
}
