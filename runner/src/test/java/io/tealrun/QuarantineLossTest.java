package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Taking bad rows out must not cost a table its good ones. */
class QuarantineLossTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void aBadUpdateInTheSourceLeavesTheRowAsItWas(Mode mode) {
    lake.overwrite("s", "FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) x(id, v)");
    SqlTask merge =
        QuarantineTest.task(mode, "FROM changes('s')", Check.notNull("id", "v")).key("id");
    SqlTask task = mode == Mode.SCD2 ? merge.sequenceBy("_commit_timestamp") : merge;
    String current = "SELECT id, v FROM t" + (mode == Mode.SCD2 ? " WHERE valid_to IS NULL" : "");
    lake.run(task).orThrow();

    lake.con()
        .sql(
            "UPDATE s SET v = NULL WHERE id < 3; DELETE FROM s WHERE id = 2; UPDATE s SET id = 3 WHERE id IS NULL");
    lake.run(task).orThrow();

    assertThat(lake.rows(current)).containsExactlyInAnyOrder("1|a", "3|c");
    assertThat(lake.rows("SELECT id, v FROM t_quarantine"))
        .containsExactlyInAnyOrder("NULL|c", "1|NULL", "2|NULL");
  }

  @Test
  void uniqueDoesNotTakeTheVersionsOfOneRowForRivals() {
    lake.overwrite("s", "SELECT 1 AS id, 'a' AS v");
    assertThatThrownBy(
            lake.run(
                    QuarantineTest.task(Mode.MERGE, "FROM changes('s')", Check.unique("v"))
                        .key("id"))
                ::orThrow)
        .hasMessageContaining("a key has many rows");
  }

  @ParameterizedTest
  @EnumSource(names = {"OVERWRITE", "REPLACE_WHERE"})
  void rowsAreNotReplacedByNoneBecauseAllAreBad(Mode mode) {
    lake.overwrite("t", "SELECT 1 AS id, 1 AS v");
    SqlTask all = QuarantineTest.task(mode, "SELECT NULL::INT AS id, 1 AS v", Check.notNull("id"));
    SqlTask task = mode == Mode.REPLACE_WHERE ? all.where("v = 1") : all;

    assertThatThrownBy(lake.run(task)::orThrow)
        .hasMessageContaining("Every row of the query would be quarantined");
    assertThat(lake.rows("FROM t")).containsExactly("1|1");

    lake.con().sql("DELETE FROM t");
    lake.run(task).orThrow();
    assertThat(lake.rows("SELECT id, v FROM t_quarantine")).containsExactly("NULL|1");
  }

  @Test
  void anEmptyQuarantineHasTheColumnsThatAreNotStored() {
    lake.run(
            QuarantineTest.task(Mode.MERGE, "SELECT 1 AS id, 'I' AS op", Check.notNull("id"))
                .key("id")
                .deleteWhen("op = 'D'")
                .except("op"))
        .orThrow();
    assertThat(lake.columns("t_quarantine"))
        .startsWith("id INTEGER", "op VARCHAR", "_reasons VARCHAR");
  }
}
