package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which files a change to single rows writes, whether a statement or a mode asks for it. */
class RowChangesTest {
  private static final String VECTORS = "delta.enableDeletionVectors";

  @RegisterExtension final TestLake lake = new TestLake();

  private void create(int rows, String property) {
    lake.con()
        .sql("SELECT range AS id, 'old' AS v FROM range(" + rows + ")")
        .write()
        .mode(Mode.OVERWRITE)
        .property(property, "true")
        .saveAsTable("t");
  }

  private ResultWriter merge(String query) {
    return lake.con().sql(query).write().mode(Mode.MERGE).key("id");
  }

  private List<Long> deletedRowsOfAdds(long version) {
    return lake.actions("t", version, "add").stream()
        .map(add -> add.at("/deletionVector/cardinality").asLong())
        .toList();
  }

  @Test
  void statementsAndModesWriteVectorsUntilMostOfAFileIsDeleted() {
    create(200_000, VECTORS);
    lake.con().sql("DELETE FROM t WHERE id % 100000 = 7");
    merge("SELECT 70000 AS id, 'new' AS v").saveAsTable("t");
    WriteResult replaced =
        lake.con()
            .sql("SELECT 0 AS id, 'new' AS v")
            .write()
            .mode(Mode.REPLACE_WHERE)
            .where("id < 10")
            .saveAsTable("t");
    lake.con().sql("DELETE FROM t WHERE id > 90000");

    assertThat(deletedRowsOfAdds(1)).containsExactly(2L);
    assertThat(lake.actions("t", 1, "add").get(0).get("stats").asText())
        .contains("\"numRecords\":200000", "\"tightBounds\":false");
    assertThat(deletedRowsOfAdds(2)).containsExactly(3L, 0L);
    assertThat(deletedRowsOfAdds(3)).containsExactly(12L, 0L);
    assertThat(replaced.changedRows()).contains(new ChangedRows(1, 0, 9));
    assertThat(deletedRowsOfAdds(4)).containsExactly(0L);
    assertThat(lake.rows("SELECT v, count(*), sum(id) FROM t GROUP BY v ORDER BY v"))
        .containsExactly("new|2|70000", "old|89990|4049974955");
  }

  @Test
  void withoutThePropertyTheProtocolStaysAndMuchCopyingIsPointedOut() {
    create(200_000, "some.property");
    List<String> advice = new ArrayList<>();
    lake.connect(
            builder ->
                builder.listener(
                    new RunListener() {
                      @Override
                      public void warning(String text) {
                        advice.add(text);
                      }
                    }))
        .sql("DELETE FROM t WHERE id = 7; DELETE FROM t WHERE id % 4 = 0");
    TaskResult task =
        lake.run(Task.sql("t", Mode.MERGE).key("id").query("SELECT 1 AS id, 'new' AS v"))
            .tasks()
            .get(0);

    assertThat(advice).singleElement().asString().contains("199,999 rows were copied", VECTORS);
    assertThat(task.reason().orElseThrow()).contains(VECTORS);
    assertThat(lake.actions("t", 1, "protocol")).isEmpty();
    assertThat(deletedRowsOfAdds(1)).containsExactly(0L);
  }

  @Test
  void aFileThatWasWrittenLongAgoCanGetAVector() throws IOException {
    create(10, VECTORS);
    lake.editCommit(
        "t", 0, log -> log.replaceFirst("\"modificationTime\":\\d+", "\"modificationTime\":1"));
    assertThat(lake.connect(builder -> builder).sql("DELETE FROM t WHERE id = 1").value(Long.class))
        .isOne();
  }

  @Test
  void aFullSnapshotCommitsOnlyItsDifference() {
    create(100, VECTORS);
    String snapshot =
        "SELECT range AS id, CASE WHEN id = 50 THEN 'new' ELSE 'old' END AS v FROM range(2, 103)";

    WriteResult first =
        merge(snapshot)
            .deleteMissing()
            .check(Check.sql("SELECT 1 FROM $result HAVING count(*) <> 101"))
            .saveAsTable("t");
    WriteResult again = merge(snapshot).deleteMissing().saveAsTable("t");

    assertThat(first.changedRows()).contains(new ChangedRows(3, 1, 2));
    assertThat(first.rowsWritten()).isEqualTo(4);
    assertThat(again.skipReason()).contains("the table has these rows already");
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrderElementsOf(lake.rows(snapshot));
  }

  @Test
  void inALargeTableAChangeToAnyColumnIsFound() {
    String rows =
        "SELECT range AS id, hash(range) // 2 AS a, hash(-range) // 2 AS b, 'old' AS v FROM range(1000000)";
    lake.con().sql(rows).write().mode(Mode.OVERWRITE).property(VECTORS, "true").saveAsTable("t");
    assertThat(lake.actions("t", 0, "add").get(0).get("size").asLong()).isGreaterThan(20_000_000);

    WriteResult result =
        merge(
                "SELECT * REPLACE (if(id < 500000, -1, a::BIGINT) AS a, if(id = 900000, 'new', v) AS v) FROM t WHERE id % 10000 = 0")
            .saveAsTable("t");

    assertThat(result.changedRows()).contains(new ChangedRows(0, 51, 0));
    assertThat(lake.rows("SELECT id FROM t WHERE v = 'new'")).containsExactly("900000");
  }

  @Test
  void aBatchThatChangesNoRowCannotLaterUndoAnother() {
    create(1, VECTORS);
    merge("SELECT 0 AS id, 'old' AS v").batchId("monday").saveAsTable("t");
    merge("SELECT 0 AS id, 'new' AS v").batchId("tuesday").saveAsTable("t");
    merge("SELECT 0 AS id, 'old' AS v").batchId("monday").saveAsTable("t");
    assertThat(lake.rows("FROM t")).containsExactly("0|new");
  }

  @Test
  void changeFilesAreWrittenOnlyWhereWholeFilesDoNotTell() {
    create(3, "delta.enableChangeDataFeed");
    lake.con().sql("UPDATE t SET v = 'new' WHERE id = 1");
    merge("SELECT 9 AS id, 'new' AS v").saveAsTable("t");
    lake.con().sql("DELETE FROM t WHERE id = 9");
    lake.overwrite("t", "FROM t");

    Path changes =
        lake.tableFolder("t").resolve(lake.actions("t", 1, "cdc").get(0).get("path").asText());
    assertThat(lake.rows("FROM '" + changes + "'"))
        .containsExactlyInAnyOrder("1|old|update_preimage", "1|new|update_postimage");
    assertThat(LongStream.of(2, 3, 4))
        .allMatch(version -> lake.actions("t", version, "cdc").isEmpty());
  }

  @Test
  void aFailedCheckLeavesNoVectorOrChangeFile() throws IOException {
    create(10, VECTORS);
    List<Path> before = lake.contents("t");
    assertThatThrownBy(
            () ->
                merge("SELECT 1 AS id, NULL AS v")
                    .property("delta.enableChangeDataFeed", "true")
                    .check(Check.notNull("v"))
                    .saveAsTable("t"))
        .isInstanceOf(CheckFailedException.class);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void aRowInsertedForAMatchDoesNotTakeItsRowId() throws IOException {
    create(2, "delta.enableRowTracking");

    lake.con()
        .sql(
            """
        MERGE INTO t USING range(2) ON id = range
        WHEN MATCHED AND id = 0 THEN DELETE WHEN MATCHED THEN INSERT (id) VALUES (7)""");

    assertThat(
            lake.rows(
                "SELECT id, COLUMNS('^_row-id') FROM read_parquet('%s/*.parquet', union_by_name = true) WHERE id = 7"
                    .formatted(lake.tableFolder("t"))))
        .containsExactly("7|NULL");
  }

  @Test
  void replaceWhereRefusesColumnsOutsideASubquery() throws IOException {
    lake.overwrite("t", "FROM (VALUES (1, NULL), (2, 5)) v(id, v)");
    Consumer<String> replace =
        where ->
            lake.con()
                .sql("SELECT 2 AS id, 6 AS v")
                .write()
                .mode(Mode.REPLACE_WHERE)
                .where(where)
                .saveAsTable("t");

    assertThatThrownBy(() -> replace.accept("COLUMNS(*) IS NOT NULL"))
        .hasMessageContaining("cannot use COLUMNS");
    replace.accept("id IN (SELECT COLUMNS(*) FROM range(2, 3))");

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1|NULL", "2|6");
  }
}
