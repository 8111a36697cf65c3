package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.result.ImmutableOptimizeResult;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CompactionTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void theHundredAndFirstSmallFileStartsACompaction() {
    append(lake.con(), "SELECT range % 25 AS p, range AS n FROM range(25)", "p");
    for (int i = 0; i < 3; i++) {
      lake.append("t", "SELECT range AS p, 1 AS n FROM range(25)");
    }
    assertThat(files()).isEqualTo(100);

    assertThat(lake.append("t", "SELECT 0 AS p, 1 AS n").version()).isEqualTo(4);

    assertThat(files()).isEqualTo(25);
    assertThat(lake.rows("SELECT count(*), sum(n), sum(p) FROM t")).containsExactly("101|376|1200");
    assertThat(lake.con().history("t", 1).get(0).operation()).contains("OPTIMIZE");
    assertThat(
            Stream.concat(
                lake.actions("t", 5, "add").stream(), lake.actions("t", 5, "remove").stream()))
        .hasSize(126)
        .noneMatch(action -> action.get("dataChange").asBoolean());
  }

  @Test
  void aRowIsRewrittenOnlyAFewTimesAndALargeFileNever() {
    Tealrun con = lake.connect(options -> options.compactAfter(4));
    append(con, "SELECT range AS n FROM range(10000)");
    for (int i = 0; i < 64; i++) {
      append(con, "SELECT 1 AS n");
    }

    long rewritten =
        con.history("t").stream()
            .flatMap(commit -> lake.actions("t", commit.version(), "add").stream())
            .filter(add -> !add.get("dataChange").asBoolean())
            .mapToLong(add -> Json.parse(add.get("stats").asText()).get("numRecords").asLong())
            .sum();
    // Merging all the small files each time would rewrite 8 rows for each one appended.
    assertThat(rewritten).isBetween(60L, 64L * 4);
    assertThat(files()).isLessThan(10);
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("10064");
  }

  @Test
  void partitionsOfOneSmallFileEachAreLeftAlone() {
    Tealrun con = lake.connect(options -> options.compactAfter(3));
    append(con, "SELECT range AS p, 1 AS n FROM range(10)", "p");
    append(con, "SELECT 10 AS p, 1 AS n");

    assertThat(con.history("t")).hasSize(2);
    assertThat(con.optimize("t").committed()).isFalse();
  }

  @Test
  void aFailedCompactionDoesNotFailTheAppend() throws IOException {
    Tealrun con = lake.connect(options -> options.compactAfter(1));
    append(con, "SELECT 1 AS n");
    JsonNode add = lake.actions("t", 0, "add").get(0);
    Files.writeString(lake.tableFolder("t").resolve(add.get("path").asText()), "damaged");

    assertThat(append(con, "SELECT 2 AS n").version()).isEqualTo(1);

    assertThat(con.history("t")).hasSize(2);
    assertThat(lake.contents("t"))
        .filteredOn(path -> path.toString().endsWith(".parquet"))
        .hasSize(2);
    assertThatThrownBy(() -> con.optimize("t")).isInstanceOf(TealrunException.class);
  }

  @Test
  void aFailedCheckpointDoesNotFailTheAppend() throws IOException {
    lake.con()
        .sql("SELECT 1 AS n")
        .write()
        .mode(Mode.APPEND)
        .property("delta.checkpointInterval", "1")
        .saveAsTable("t");
    Path pointer =
        Files.createDirectories(
            lake.tableFolder("t").resolve("_delta_log/_last_checkpoint/in the way"));

    assertThat(lake.append("t", "SELECT 2 AS n").version()).isEqualTo(1);

    Files.delete(pointer);
    Files.delete(pointer.getParent());
    assertThat(lake.rows("SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void rivalCompactionsNeitherLoseNorRepeatARow() {
    List<Tealrun> rivals =
        Stream.generate(() -> lake.connect(options -> options.compactAfter(2))).limit(3).toList();
    lake.append("t", "SELECT -1 AS n");

    CompletableFuture.allOf(
            IntStream.range(0, 3)
                .mapToObj(
                    rival ->
                        CompletableFuture.runAsync(
                            () -> {
                              for (int i = 0; i < 5; i++) {
                                append(rivals.get(rival), "SELECT " + (rival * 5 + i) + " AS n");
                              }
                            },
                            work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();

    assertThat(lake.rows("SELECT count(*), count(DISTINCT n) FROM t")).containsExactly("16|16");
    assertThat(files()).isLessThan(16);
  }

  @Test
  void rowIdsAreNeverChanged() {
    Tealrun con = lake.connect(options -> options.compactAfter(1));
    con.sql("SELECT 1 AS n")
        .write()
        .mode(Mode.APPEND)
        .property("delta.enableRowTracking", "true")
        .saveAsTable("t");
    append(con, "SELECT 2 AS n");

    assertThat(files()).isOne();
    String file = lake.actions("t", 2, "add").get(0).get("path").asText();
    assertThat(lake.rows("FROM '" + lake.tableFolder("t").resolve(file) + "'"))
        .as("n, the row's id and its commit")
        .containsExactlyInAnyOrder("1|0|0", "2|1|1");
  }

  @Test
  void aTableThatOnlyTakesAppendsCanBeOptimized() {
    lake.con()
        .sql("SELECT 1 AS \"a b\"")
        .write()
        .mode(Mode.APPEND)
        .property("delta.appendOnly", "true")
        .property("delta.enableChangeDataFeed", "true")
        .saveAsTable("t");
    lake.append("t", "SELECT 2 AS \"a b\"");

    assertThat(lake.con().optimize("t")).isEqualTo(new ImmutableOptimizeResult("dbo.t", 2, 2, 1));
    assertThat(lake.rows("FROM t ORDER BY 1")).containsExactly("1", "2");
  }

  private static WriteResult append(Tealrun con, String query, String... partitionBy) {
    ResultWriter writer = con.sql(query).write().mode(Mode.APPEND);
    return (partitionBy.length == 0 ? writer : writer.partitionBy(partitionBy)).saveAsTable("t");
  }

  private long files() {
    return lake.con().tables().get(0).files().orElseThrow();
  }
}
