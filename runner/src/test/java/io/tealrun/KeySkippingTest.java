package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A merge and a unique check open only the files whose integer keys may be theirs. Version {@code
 * v} adds a file with the ten ids from {@code 10 v}, each with {@code n = id + 100}.
 */
class KeySkippingTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void threeFiles() {
    for (int v = 0; v < 3; v++) {
      appendUnique("SELECT %d + range AS id, id + 100 AS n FROM range(10)".formatted(10 * v));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 19})
  void aKeyAtTheEdgeOfAFileIsFoundWithoutItsNeighbours(int id) throws IOException {
    deleteFileOf(0);
    deleteFileOf(2);

    assertKeyIsFound(id);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'numRecords':10}",
        "{'nullCount':{'id':10}}",
        "{'numRecords':10,'minValues':{'id':10}}",
        "{'numRecords':10,'maxValues':{'id':19}}",
        "{'numRecords':10,'minValues':{'id':null},'maxValues':{'id':null}}",
        "{'numRecords':10,'minValues':{'id':'10'},'maxValues':{'id':'19'}}",
        "{'numRecords':10,'minValues':{'id':0},'maxValues':{'id':18446744073709551616}}"
      })
  void aMissingOrUnusableBoundKeepsItsFile(String stats) throws IOException {
    String logged = lake.actions("t", 1, "add").get(0).get("stats").toString();
    lake.editCommit("t", 1, text -> text.replace(logged, '"' + stats.replace("'", "\\\"") + '"'));
    assertThat(lake.commitFile("t", 1)).content().doesNotContain(logged);

    try (Tealrun fresh = lake.connect(options -> options)) {
      assertKeyIsFound(fresh, 15);
    }
  }

  @Test
  void aFileWithoutAnyKeyIsSkipped() throws IOException {
    appendUnique("SELECT NULL::BIGINT AS id, 0 AS n");
    deleteFileOf(3);

    assertKeyIsFound(15);
  }

  @Test
  void anyColumnOfAKeyCanRuleOutAFile() throws IOException {
    deleteFileOf(0);

    assertThat(merge("VALUES (0, 115), (15, 115)", "t", "id", "n"))
        .isEqualTo(new ChangedRows(1, 0, 0));
  }

  @Test
  void aPartitionColumnCanToo() throws IOException {
    for (int id = 0; id < 2; id++) {
      lake.con()
          .sql("SELECT %d AS id, 0 AS n".formatted(id))
          .write()
          .mode(Mode.APPEND)
          .partitionBy("id")
          .saveAsTable("parts");
    }
    deleteFileOf("parts", 0);

    assertThat(merge("VALUES (1, 1)", "parts", "id")).isEqualTo(new ChangedRows(0, 1, 0));
  }

  private ChangedRows merge(String rows, String table, String... key) {
    return lake.con()
        .sql("FROM (" + rows + ") given(id, n)")
        .write()
        .mode(Mode.MERGE)
        .key(key)
        .saveAsTable(table)
        .changedRows()
        .orElseThrow();
  }

  @Test
  void statisticsGoByPhysicalNames() {
    lake.con().sql("ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
    lake.con().sql("ALTER TABLE t RENAME COLUMN id TO swapped");
    lake.con().sql("ALTER TABLE t RENAME COLUMN n TO id");
    lake.con().sql("ALTER TABLE t RENAME COLUMN swapped TO n");
    appendUnique("SELECT 1000 AS id, 0 AS n");

    assertKeyIsFound(115);
  }

  private void assertKeyIsFound(int id) {
    assertKeyIsFound(lake.con(), id);
  }

  private static void assertKeyIsFound(Tealrun con, int id) {
    Result row = con.sql("SELECT %d AS id, -1 AS n".formatted(id));
    assertThatThrownBy(
            () -> row.write().mode(Mode.APPEND).check(Check.unique("id")).saveAsTable("t"))
        .isInstanceOf(CheckFailedException.class);
    assertThat(row.write().mode(Mode.MERGE).key("id").saveAsTable("t").changedRows())
        .contains(new ChangedRows(0, 1, 0));
  }

  private void appendUnique(String query) {
    lake.con().sql(query).write().mode(Mode.APPEND).check(Check.unique("id")).saveAsTable("t");
  }

  private void deleteFileOf(int version) throws IOException {
    deleteFileOf("t", version);
  }

  private void deleteFileOf(String table, int version) throws IOException {
    String file = lake.actions(table, version, "add").get(0).get("path").asText();
    Files.delete(lake.tableFolder(table).resolve(file));
  }
}
