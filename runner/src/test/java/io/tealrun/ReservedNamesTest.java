package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write never takes a user's table or view for one of its own. */
class ReservedNamesTest {
  private static final String REFUSAL = "begin with tealrun_ are tealrun's own";

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TEMP TABLE tealrun_source",
        "OR REPLACE TEMP VIEW Tealrun_Source",
        "VIEW \"tealrun_apart_0\""
      })
  void noTemporaryObjectCanHaveSuchAName(String object) {
    String create = "CREATE " + object + " AS SELECT 1 AS id";
    SqlTask merge = lake.task("t", Mode.MERGE, create + "; SELECT 2 AS id").key("id");

    assertThatThrownBy(() -> lake.run(merge).orThrow()).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> lake.con().sql(create)).hasMessageContaining(REFUSAL);
  }

  @Test
  void norCanRegisteredRows() {
    assertThatThrownBy(() -> lake.con().register("tealrun_matches", List.of(Map.of("id", 1))))
        .hasMessageContaining(REFUSAL);
  }

  @ParameterizedTest
  @EnumSource(names = {"FAIL", "QUARANTINE"})
  void aCheckNamesSuchALakehouseTableWithItsSchema(Check.OnFailure action) {
    lake.con().sql("CREATE TABLE tealrun_source AS SELECT 1 AS id");
    List<Function<String, Check>> checks =
        List.of(
            table -> Check.references(List.of("id"), table, List.of("id")),
            table -> Check.sql("FROM $result ANTI JOIN " + table + " USING (id)"));

    for (Function<String, Check> check : checks) {
      assertThatThrownBy(() -> merge(check.apply("tealrun_source").onFailure(action)))
          .hasMessageContaining("Name tealrun_source with its schema");
      merge(check.apply("dbo.tealrun_source").onFailure(action));
    }
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void soDoPredicatesAndStatementsThatChangeRows() {
    lake.overwrite("tealrun_changes", "SELECT 1 AS id");
    lake.overwrite("t", "SELECT unnest([1, 2]) AS id");
    SqlTask merge = Task.sql("t", Mode.MERGE).query("SELECT 2 AS id").key("id");

    assertThatThrownBy(() -> lake.run(merge.deleteWhen("id IN (FROM tealrun_changes)")).orThrow())
        .hasMessageContaining("Name tealrun_changes with its schema");
    assertThatThrownBy(() -> lake.con().sql("DELETE FROM t WHERE id IN (FROM tealrun_changes)"))
        .hasMessageContaining("Name tealrun_changes with its schema");
    lake.con().sql("DELETE FROM t WHERE id IN (FROM dbo.tealrun_changes)");
    lake.con().sql("UPDATE dbo.tealrun_changes SET id = 3");
    assertThat(lake.rows("FROM t, tealrun_changes")).containsExactly("2|3");
  }

  private void merge(Check check) {
    lake.run(Task.sql("t", Mode.MERGE).query("FROM tealrun_source").key("id").check(check))
        .orThrow();
  }
}
