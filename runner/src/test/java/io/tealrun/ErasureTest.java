package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErasureTest {
  /** It sorts last, so that it is in the statistics. */
  private static final String PERSON = "zoe_quibble";

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource({
    "false,false,false",
    "true,false,false",
    "false,true,true",
    "true,true,false",
    "true,true,true"
  })
  void noByteOfTheFolderTellsOfThePerson(String vectors, String feed, boolean partitioned)
      throws Exception {
    SqlTask load =
        Task.sql("t", Mode.APPEND)
            .query("FROM read_csv($new_files)")
            .newFiles(lake.folder() + "/*.csv")
            .property("delta.enableDeletionVectors", vectors)
            .property("delta.enableChangeDataFeed", feed)
            .property("delta.checkpointInterval", "2")
            .property("delta.parquet.compression.codec", "zstd");
    load = partitioned ? load.partitionBy("name") : load;
    Files.writeString(
        lake.folder().resolve("a.csv"),
        "name,n\nann,1\nann,2\nann,3\nann,4\n%1$s,5\n%1$s,6\n".formatted(PERSON));
    assertThat(lake.run(load).succeeded()).isTrue();
    assertThat(loadBatch()).isTrue();
    lake.con()
        .sql("SELECT ? AS name, 8 AS n", PERSON)
        .write()
        .mode(Mode.REPLACE_WHERE)
        .where("name = '" + PERSON + "' AND n = 8")
        .saveAsTable("t");
    lake.con().sql("UPDATE t SET n = 50 WHERE n = 5; DELETE FROM t WHERE name = ?", PERSON);
    Tealrun other = lake.connect(options -> options);
    assertThat(other.sql("SELECT sum(n) FROM t").list(Long.class)).containsExactly(17L);
    lake.con().vacuum("t", VacuumTest.EVERYTHING.dryRun());
    assertThat(Traces.of(PERSON, lake.tableFolder("t")))
        .anyMatch(path -> path.toString().endsWith(".json"))
        .anyMatch(path -> path.toString().endsWith(".checkpoint.parquet"))
        .anyMatch(path -> path.toString().endsWith(".zstd.parquet"));

    lake.con().sql("VACUUM t ERASE HISTORY");

    assertThat(Traces.of(PERSON, lake.tableFolder("t"))).isEmpty();
    assertThat(lake.con().history("t"))
        .extracting(entry -> entry.operation().orElseThrow())
        .containsExactly("VACUUM END", "VACUUM START");
    assertThat(loadBatch()).isFalse();
    assertThat(lake.run(load).succeeded()).isTrue();
    other.sql("INSERT INTO t VALUES ('cy', 1); INSERT INTO t VALUES ('cy', 2)");
    assertThat(lake.rows("SELECT sum(n) FROM t")).containsExactly("20");
    assertThat(lake.con().vacuum("t").files()).isEmpty();
    assertThat(Traces.of(PERSON, lake.tableFolder("t"))).as("in later checkpoints").isEmpty();
    assertThatThrownBy(() -> lake.con().restore("t", 0)).isInstanceOf(TealrunException.class);
  }

  @ParameterizedTest
  @CsvSource({"name,c", "name,s.c", "id,l.element.c", "id,m.value.c"})
  void aDroppedColumnIsErasedAndOnlyItsFilesAreRewritten(String mapping, String column)
      throws Exception {
    String value = "{'n': 1, 'c': '" + PERSON + "'}";
    String row =
        switch (column) {
          case "c" -> "'" + PERSON + "' AS c";
          case "s.c" -> value + " AS s";
          case "l.element.c" -> "[" + value + "] AS l";
          default -> "MAP {1: " + value + "} AS m";
        };
    lake.con()
        .sql("SELECT 1 AS id, 2 AS p, " + row)
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .property("delta.columnMapping.mode", mapping)
        .property("delta.enableRowTracking", "true")
        .saveAsTable("t");
    lake.con().sql("ALTER TABLE t DROP COLUMN " + column + "; INSERT INTO t (id, p) VALUES (3, 2)");
    List<String> rows = lake.rows("FROM t");

    assertThat(erasedDataFiles()).hasSize(1);
    assertThat(Traces.of(PERSON, lake.tableFolder("t"))).isEmpty();
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(erasedDataFiles()).isEmpty();
  }

  private List<String> erasedDataFiles() {
    return lake.con().vacuum("t", VacuumOptions.defaults().eraseHistory()).files().stream()
        .filter(path -> !path.startsWith("_delta_log"))
        .toList();
  }

  @Test
  void filesOfAWriteThatMayBeRunningAreLeftAndReported() throws IOException {
    lake.append("t", "SELECT 1 AS n");
    Path stray = Files.writeString(lake.tableFolder("t").resolve("stray.parquet"), PERSON);

    assertThatThrownBy(() -> lake.con().sql("VACUUM t ERASE HISTORY"))
        .hasMessageContaining("stray.parquet");
    Files.setLastModifiedTime(stray, FileTime.from(Instant.now().minus(Duration.ofHours(25))));
    assertThat(lake.con().vacuum("t", VacuumOptions.defaults().eraseHistory()).files())
        .contains("stray.parquet");
  }

  @Test
  void whatForbidsItIsRefusedBeforeAnyChange() {
    lake.con()
        .sql("SELECT 1 AS n")
        .write()
        .mode(Mode.APPEND)
        .property("delta.enableExpiredLogCleanup", "false")
        .saveAsTable("t");

    assertThatThrownBy(() -> lake.con().sql("VACUUM t ERASE HISTORY"))
        .hasMessageContaining("delta.enableExpiredLogCleanup");
    assertThatThrownBy(
            () -> lake.con().vacuum("t", VacuumOptions.defaults().eraseHistory().dryRun()))
        .hasMessageContaining("dry run");
    assertThat(lake.con().history("t")).hasSize(1);
  }

  @Test
  void aWriterThatBeganEarlierDoesNotTakeAnErasedVersion() {
    lake.append("t", "SELECT 1 AS n");
    var table = new DeltaTable("t", new LocalLocation(lake.tableFolder("t")));
    Optional<TableSnapshot> base = table.latest();
    lake.con().sql("INSERT INTO t VALUES (2); VACUUM t ERASE HISTORY");

    var note = new CommitNote(Operation.WRITE, Map.of(), Map.of(), true);
    assertThat(
            table.commit(
                base, new Change(base.orElseThrow().definition(), List.of(), List.of(), note)))
        .isEmpty();
    assertThat(lake.commitFile("t", 1)).doesNotExist();
    assertThatThrownBy(() -> LogCut.checkNotCutAfter(base.orElseThrow(), System.nanoTime()))
        .isInstanceOf(CommitOutcomeUnknownException.class);
  }

  @Test
  void noRacingAppendThatSucceededIsLost() {
    lake.append("t", "SELECT -1 AS n");
    Tealrun rival = lake.connect(options -> options);
    CompletableFuture<List<String>> appended =
        CompletableFuture.supplyAsync(
            () ->
                IntStream.range(0, 25)
                    .filter(n -> succeeds(() -> rival.sql("INSERT INTO t VALUES (?)", n)))
                    .mapToObj(String::valueOf)
                    .toList(),
            work -> new Thread(work).start());
    while (!appended.isDone()) {
      boolean unused = succeeds(() -> lake.con().sql("VACUUM t ERASE HISTORY"));
    }

    lake.con().sql("VACUUM t");
    assertThat(appended.join()).isNotEmpty();
    assertThat(lake.rows("FROM t")).containsAll(appended.join()).doesNotHaveDuplicates();
  }

  private static boolean succeeds(Runnable work) {
    try {
      work.run();
      return true;
    } catch (TealrunException lostTheRace) {
      return false;
    }
  }

  private boolean loadBatch() {
    return lake.con()
        .sql("SELECT 'bob' AS name, 7 AS n")
        .write()
        .mode(Mode.APPEND)
        .batchId("b")
        .saveAsTable("t")
        .committed();
  }
}
