package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchReloadTest {
  private static final RunOptions REFRESH = RunOptions.DEFAULTS.fullRefresh();

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void makeSource() {
    sql("CREATE TABLE s AS SELECT 1 AS id; INSERT INTO s VALUES (2)");
  }

  private void sql(String script) {
    lake.con().sql(script);
  }

  private RunResult run(RunOptions options, Task... tasks) {
    return lake.con().run(Pipeline.of(List.of(tasks)), options);
  }

  private List<String> ids(String table) {
    return lake.rows("FROM " + table + " ORDER BY ALL");
  }

  private static String error(RunResult result) {
    return result.failure().orElseThrow().error().orElseThrow().getMessage();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "OPTIMIZE b",
        "OPTIMIZE b; DELETE FROM b WHERE id = 2",
        "DELETE FROM b WHERE id = 2"
      })
  void aBatchThatIsLoadedAgainTakesThePlaceOfItsEarlierRows(String since) {
    SqlTask batch = Task.sql("b", Mode.APPEND).query("FROM s").batchId("one");
    lake.run(batch, batch.batchId("other").query("SELECT 1 AS id")).orThrow();
    sql(since);
    sql("INSERT INTO s VALUES (3)");
    run(REFRESH, batch).orThrow();
    sql("OPTIMIZE b");
    run(REFRESH, batch).orThrow();
    lake.run(batch).orThrow();

    assertThat(ids("b")).containsExactly("1", "1", "2", "3");
  }

  @Test
  void aBatchThatIsLoadedAgainLeavesEqualRowsOfLaterLoads() {
    SqlTask batch = Task.sql("b", Mode.APPEND).query("FROM s").batchId("one");
    lake.run(batch).orThrow();
    sql("DELETE FROM b WHERE id = 1; INSERT INTO b VALUES (1)");
    run(REFRESH, batch).orThrow();
    assertThat(ids("b")).containsExactly("1", "1", "2");

    sql("DELETE FROM b WHERE id = 2; INSERT INTO b VALUES (2); OPTIMIZE b");
    assertThat(error(run(REFRESH, batch))).contains("equal rows added");
  }

  @Test
  void aBatchWhoseRowsWereUpdatedIsNotLoadedAgain() {
    SqlTask batch = Task.sql("b", Mode.APPEND).query("FROM s").batchId("one");
    lake.run(batch).orThrow();
    sql("UPDATE b SET id = 7 WHERE id = 1");

    assertThat(error(run(REFRESH, batch))).contains("updated since");
    assertThat(ids("b")).containsExactly("2", "7");
  }
}
