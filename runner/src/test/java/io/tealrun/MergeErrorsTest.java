package io.tealrun;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The error of a merge names the place to mend, and a cure that works there. */
class MergeErrorsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void anUpdateThatRepeatsAKeyAsksForTheColumnsOfChanges(Mode mode) {
    lake.append("s", "SELECT 1 AS id, 5 AS amount");
    SqlTask task = Task.sql("t", mode).key("id");
    lake.run(task.query("SELECT id, amount FROM changes('s')")).orThrow();
    lake.con().sql("UPDATE s SET amount = 6");

    assertThatThrownBy(lake.run(task.query("SELECT id, amount FROM changes('s')"))::orThrow)
        .hasMessageContainingAll(
            "select _change_type and _commit_version too", "It repeats 1 key:");
    lake.run(task.query("SELECT id, amount, _change_type, _commit_version FROM changes('s')"))
        .orThrow();
  }

  @ParameterizedTest
  @CsvSource({"10.5, price = 0, t.sql:1: Column price", "10, op::INT = 0, delete_when of t:1"})
  void aBadValueIsPlacedAtTheSqlThatCannotTakeIt(String price, String deleteWhen, String place) {
    lake.append("t", "SELECT 1 AS id, 5 AS price, 'I' AS op");
    SqlTask task = lake.task("t", Mode.MERGE, "SELECT 1 AS id, " + price + " AS price, 'U' AS op");

    assertThatThrownBy(lake.run(task.key("id").deleteWhen(deleteWhen))::orThrow)
        .hasMessageContaining(place);
  }
}
