package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CountFromLogTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private long count(String query) {
    return lake.con().sql(query).value(long.class);
  }

  @Test
  void noFileIsOpenedAndDeletedRowsDoNotCount() throws IOException {
    lake.append("t", "FROM range(100)");
    lake.con().sql("ALTER TABLE t SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')");
    lake.con().sql("DELETE FROM t WHERE range < 3");
    Files.write(dataFile(), new byte[(int) Files.size(dataFile())]);

    assertThat(lake.con().sql("select COUNT(*) from dbo.t").maps())
        .containsExactly(Map.of("count_star()", 97L));
    assertThat(lake.con().sql("SELECT count(*) AS \"a b\" FROM t").maps())
        .containsExactly(Map.of("a b", 97L));
    assertThatThrownBy(() -> count("SELECT count(*) FROM t WHERE range > 50"))
        .isInstanceOf(TealrunException.class);
  }

  @Test
  void aMissingFileIsAnError() throws IOException {
    lake.append("t", "FROM range(100)");
    Files.delete(dataFile());

    assertThatThrownBy(() -> count("SELECT count(*) FROM t")).hasMessageContaining("dbo.t");
  }

  @Test
  void filesAreCountedWhereTheLogDoesNot() throws IOException {
    lake.append("t", "FROM range(100)");
    lake.editCommit("t", 0, text -> text.replace("numRecords", "other"));

    assertThat(lake.connect(builder -> builder).sql("SELECT count(*) FROM t").value(int.class))
        .isEqualTo(100);
  }

  @Test
  void anyOtherQueryIsLeftToDuckDb() {
    lake.append("t", "FROM range(100)");
    lake.append("t", "FROM range(1)");

    assertThat(count("SELECT count(*) FROM t AT (VERSION => 0)")).isEqualTo(100);
    assertThat(count("SELECT count(*) FROM t USING SAMPLE 5")).isEqualTo(5);
    assertThat(count("WITH t AS (SELECT 1) SELECT count(*) FROM t")).isEqualTo(1);
  }

  private Path dataFile() throws IOException {
    return lake.contents("t").stream()
        .filter(file -> file.toString().endsWith(".parquet"))
        .map(lake.tableFolder("t")::resolve)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aCteHidesTheTableFromAnEmbeddedQuery() {
    lake.overwrite("hidden", "FROM range(5)");

    assertThat(
            lake.con()
                .sql("WITH hidden AS (SELECT 1) FROM query('SELECT count(*) FROM hidden')")
                .value(Long.class))
        .isEqualTo(1);
  }

  @Test
  void aWrittenCountNeedsAName() {
    lake.overwrite("counted", "FROM range(5)");

    assertThatThrownBy(() -> lake.overwrite("total", "SELECT count(*) FROM counted"))
        .hasMessageContaining("has no name of its own");
  }
}
