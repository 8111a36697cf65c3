package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Erasing a table's history reaches what merge and scd2 remember of events. */
class ErasedStateTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void run(Mode mode, String values) {
    SqlTask task =
        Task.sql("t", mode)
            .query("FROM (VALUES " + values + ") v(id, mail, seq, note, op)")
            .key("id", "mail")
            .sequenceBy("seq")
            .deleteWhen("op = 'D'")
            .except("op");
    lake.run(mode == Mode.SCD2 ? task.track("seq") : task).orThrow();
  }

  private List<String> stateRows() throws IOException {
    return lake.contents("t").stream()
        .filter(file -> file.getParent().endsWith("_tealrun_state"))
        .flatMap(file -> lake.rows("FROM read_parquet('" + file + "')").stream())
        .toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void keysAndValuesGoAndADeletedKeyStaysDeleted(Mode mode) throws IOException {
    run(
        mode,
        "(1, 'zoe@', 1, 'secret', 'U'), (1, 'zoe@', 5, 'secret', 'D'), (2, 'ann@', 1, 'a', 'U')");
    lake.con().sql("DELETE FROM t WHERE id = 1; VACUUM t ERASE HISTORY");
    assertThat(stateRows())
        .isNotEmpty()
        .noneMatch(row -> row.contains("zoe@") || row.contains("secret"));

    lake.con()
        .sql(
            "ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true'); ALTER TABLE t ALTER id TYPE DECIMAL(12, 2)");
    run(mode, "(1, 'zoe@', 3, 'late', 'U'), (2, 'ann@', 1, 'a', 'U'), (2, 'ann@', 7, NULL, 'D')");
    lake.con().sql("VACUUM t ERASE HISTORY");
    run(mode, "(1, 'zoe@', 4, 'late', 'U'), (2, 'ann@', 6, 'late', 'U'), (3, 'bo@', 1, 'b', 'U')");
    assertThat(
            lake.rows("SELECT mail FROM t" + (mode == Mode.SCD2 ? " WHERE valid_to IS NULL" : "")))
        .containsExactly("bo@");

    lake.con().sql("TRUNCATE t; VACUUM t ERASE HISTORY");
    assertThat(stateRows()).isEmpty();
  }

  @Test
  void aLateSnapshotFindsTheDatesOfErasedKeys() {
    SqlTask task =
        Task.sql("t", Mode.SCD2).key("id").sequenceBy("day").except("day").deleteMissing();
    lake.run(task.query("FROM (VALUES (1, 1), (2, 1), (1, 3), (2, 3), (3, 5)) v(id, day)"))
        .orThrow();
    lake.con().sql("DELETE FROM t WHERE id = 3; VACUUM t ERASE HISTORY");
    lake.run(task.query("FROM (VALUES (1, 2), (4, 4)) v(id, day)")).orThrow();

    assertThat(lake.rows("FROM t ORDER BY ALL"))
        .containsExactly("1|1|4", "2|1|2", "2|3|4", "4|4|5");
  }

  @Test
  void aFullRefreshStillKnowsOfOtherWriters() {
    SqlTask shared = Task.sql("shared", Mode.APPEND).query("SELECT id FROM changes('s')");
    SqlTask alone = shared.table("alone");
    lake.append("s", "SELECT 1 AS id");
    lake.run(shared, alone).orThrow();
    lake.con()
        .sql(
            "INSERT INTO shared VALUES (99); DELETE FROM alone; VACUUM shared ERASE HISTORY; VACUUM alone ERASE HISTORY");
    RunOptions refresh = RunOptions.DEFAULTS.fullRefresh();

    assertThatThrownBy(() -> lake.con().run(Pipeline.of(List.of(shared)), refresh).orThrow())
        .hasMessageContaining("version 1 is another writer's");
    lake.con().run(Pipeline.of(List.of(alone)), refresh).orThrow();
    assertThat(lake.rows("FROM alone")).containsExactly("1");
  }
}
