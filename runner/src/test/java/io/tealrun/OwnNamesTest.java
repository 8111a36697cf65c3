package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Users may name their tables and columns after tealrun, and a write does not take them for its
 * own.
 */
class OwnNamesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(strings = {"tealrun_source", "tealrun_matches"})
  void aTemporaryTableIsNotMerged(String name) {
    // Too large for the matches to be found in one statement.
    lake.overwrite("t", "SELECT range AS id, md5(range::VARCHAR) AS v FROM range(20000)");
    String sql =
        "CREATE TEMP TABLE %1$s AS SELECT range AS id, 'new' AS v FROM range(2); FROM %1$s WHERE id = 1";

    lake.run(lake.task("t", Mode.MERGE, sql.formatted(name)).key("id")).orThrow();

    assertThat(lake.rows("SELECT count(*), list(id) FILTER (v = 'new') FROM t"))
        .containsExactly("20000|[1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tealrun_source", "tealrun_target", "tealrun_apart_0"})
  void aLakehouseTableIsNotHidden(String name) {
    lake.overwrite(name, "SELECT 1 AS id");
    lake.overwrite("t", "SELECT unnest([1, 2]) AS id");
    SqlTask merge = Task.sql("t", Mode.MERGE).query("SELECT 3 AS id").key("id");

    assertThatThrownBy(() -> lake.run(merge.check(Check.references("id", name + ".id"))).orThrow())
        .hasMessageContaining("Check references");
    lake.con().sql("DELETE FROM t WHERE id NOT IN (FROM " + name + ")");
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"tealrun_version", "tealrun_deleted", "tealrun_starts", "tealrun_row_position"})
  void aColumnKeepsItsValues(String name) {
    for (Mode mode : List.of(Mode.MERGE, Mode.SCD2)) {
      String table = "by_" + mode.label();
      for (int seq = 1; seq <= 2; seq++) {
        lake.con()
            .sql(
                "SELECT range AS id, 9 - id AS %s, %d AS seq FROM range(%2$d, 4)"
                    .formatted(name, seq))
            .write()
            .mode(mode)
            .key("id")
            .sequenceBy("seq")
            .saveAsTable(table);
      }
      lake.con().sql("DELETE FROM %s WHERE id = 2".formatted(table));

      assertThat(lake.rows("SELECT DISTINCT id, %s FROM %s ORDER BY id".formatted(name, table)))
          .containsExactly("1|8", "3|6");
    }
  }

  @Test
  void aColumnDoesNotChooseThePartition() {
    lake.con()
        .sql("SELECT range AS id, id % 2 AS part, 'mine' AS _tealrun_partition_0 FROM range(3)")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("part")
        .saveAsTable("t");

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("0|0|mine", "1|1|mine", "2|0|mine");
  }

  @Test
  void aHistoryStoresItsDeletesApartFromSuchAColumn() {
    lake.con()
        .sql("SELECT 1 AS id, 1 AS seq, 'a' AS city, 'mine' AS tealrun_deleted")
        .write()
        .mode(Mode.SCD2)
        .key("id")
        .sequenceBy("seq")
        .track("city")
        .saveAsTable("t");
    String state = string(lake.tableFolder("t") + "/_tealrun_state/*.parquet");

    assertThat(lake.rows("SELECT value_tealrun_deleted, value_tealrun__deleted FROM " + state))
        .containsExactly("false|mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tealrun_may_repeat", "Tealrun may repeat"})
  void aQuarantineKeepsAColumnThatIsNamedLikeItsFlag(String name) {
    SqlTask merge =
        Task.sql("t", Mode.MERGE)
            .query("FROM (VALUES (1, NULL, false), (2, 1, false)) t(id, v, \"%s\")".formatted(name))
            .property("delta.columnMapping.mode", "name")
            .key("id")
            .check(Check.notNull("v").onFailure(Check.OnFailure.QUARANTINE));

    lake.run(merge).orThrow();
    lake.run(merge).orThrow();

    assertThat(lake.rows("SELECT id, tealrun_may_repeat_ FROM t_quarantine"))
        .containsExactly("1|false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tealrun", "tealrun_side"})
  void anAttachedDatabaseIsTheTasks(String name) {
    String sql = "ATTACH ':memory:' AS %1$s; CREATE TABLE %1$s.z AS SELECT 1 AS a; FROM %1$s.z";
    Task task = lake.task("t", Mode.APPEND, sql.formatted(name));

    lake.run(task).orThrow();
    lake.run(task).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("1", "1");
  }

  @Test
  void aMissingTableIsNotTakenForAChangeFeed() {
    assertThatThrownBy(() -> lake.rows("FROM tealrun_feed_orders"))
        .isInstanceOf(TableNotFoundException.class);
  }
}
