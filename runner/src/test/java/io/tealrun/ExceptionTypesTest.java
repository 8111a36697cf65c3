package io.tealrun;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure that a caller may act on has its type, by whichever call it is reached. */
class ExceptionTypesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(
      strings = {"", "SELEC 1", "SELECT 'open", "SELECT absent", "SELECT ?", "SELECT 'a'::INT"})
  void wrongSql(String sql) {
    assertThatThrownBy(() -> lake.con().sql(sql).maps()).isInstanceOf(QueryException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1 AS a, 2 AS extra", "SELECT 'x' AS a", "SELECT 1 AS a, 2 AS A"})
  void rowsThatDoNotFit(String sql) {
    lake.overwrite("t", "SELECT 1 AS a");
    assertThatThrownBy(() -> lake.append("t", sql)).isInstanceOf(QueryException.class);
    assertThatThrownBy(() -> lake.run(lake.task("t", Mode.APPEND, sql)).orThrow())
        .isInstanceOf(QueryException.class);
  }

  @Test
  void aMissingTable() {
    Tealrun con = lake.con();
    List<Runnable> calls =
        List.of(
            () -> con.sql("FROM absent").maps(),
            () -> con.history("absent"),
            () -> con.optimize("absent"),
            () -> con.vacuum("absent"),
            () -> lake.run(lake.task("t", Mode.APPEND, "FROM absent")).orThrow());
    for (Runnable call : calls) {
      assertThatThrownBy(call::run).isInstanceOf(TableNotFoundException.class);
    }
  }

  @Test
  void aFailedCheck() {
    SqlTask task = lake.task("t", Mode.APPEND, "SELECT NULL::INT AS a").check(Check.notNull("a"));
    assertThatThrownBy(() -> lake.run(task).orThrow()).isInstanceOf(CheckFailedException.class);
  }

  @Test
  void aDamagedLog() throws IOException {
    lake.overwrite("t", "SELECT 1 AS a");
    lake.editCommit("t", 0, commit -> "{\"commitInfo\": {");
    Tealrun con = lake.connect(builder -> builder);
    assertThatThrownBy(() -> con.sql("FROM t").maps()).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> con.history("t")).isInstanceOf(StorageException.class);
  }
}
