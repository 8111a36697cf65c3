package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(strings = {"garbled", "gap", "no commits", "not a folder"})
  void aDamagedTableIsNeverTakenForAbsent(String damage) throws IOException {
    for (int i = 0; i < 3; i++) {
      lake.append("t", "SELECT 1 AS a");
    }
    Path log = lake.tableFolder("t").resolve("_delta_log");
    switch (damage) {
      case "garbled" -> lake.editCommit("t", 0, text -> text.substring(0, 20));
      case "gap" -> Files.delete(lake.commitFile("t", 1));
      case "no commits" -> {
        LocalLocation.deleteTree(log);
        Files.writeString(Files.createDirectory(log).resolve("00000000000000000002.crc"), "{}");
      }
      default -> {
        LocalLocation.deleteTree(log);
        Files.createFile(log);
      }
    }
    List<Path> before = lake.contents("t");
    Tealrun con = lake.connect(builder -> builder);

    for (Task task :
        List.of(
            lake.task("t", Mode.IGNORE, "SELECT 2 AS a"),
            lake.task(
                "copy", Mode.APPEND, "CREATE VIEW IF NOT EXISTS t AS SELECT 0 AS a; FROM t"))) {
      assertThatThrownBy(con.run(List.of(task))::orThrow)
          .hasMessageContaining("Cannot read table dbo.t");
    }
    assertThat(con.sql("SHOW TABLES").list(String.class)).containsExactly("t");
    assertThat(con.sql("SELECT 1 AS t").value(Integer.class)).isEqualTo(1);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void aFeatureThatIsNotReadIsRefusedByName() throws IOException {
    lake.overwrite("t", "SELECT 1 AS a");
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "\"minReaderVersion\":1,\"minWriterVersion\":2",
                "\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"teleport\"],\"writerFeatures\":[\"teleport\"]"));

    assertThatThrownBy(() -> lake.rows("FROM t")).hasMessageContainingAll("dbo.t", "teleport");
  }

  @Test
  void anOverwriteReadsItsOwnTargetAndKeepsHistory() throws IOException {
    lake.overwrite("t", "SELECT 1 AS a");
    lake.editCommit(
        "t",
        0,
        log -> log.replace("\"configuration\":{}", "\"configuration\":{\"owner\":\"finance\"}"));
    lake.overwrite("t", "SELECT a + 1 AS b FROM t");

    assertThat(lake.rows("SELECT b FROM t")).containsExactly("2");
    JsonNode metadata = lake.actions("t", 1, "metaData").get(0);
    assertThat(metadata.get("id")).isEqualTo(lake.actions("t", 0, "metaData").get(0).get("id"));
    assertThat(metadata.at("/configuration/owner").asText()).isEqualTo("finance");
    Files.delete(lake.commitFile("t", 1));
    assertThat(lake.rows("SELECT a FROM t")).containsExactly("1");
  }

  @Test
  void overwritesAtOnceNeverMixTheirRows() throws Exception {
    race(writer -> "SELECT " + writer + " AS writer FROM range(10)", Mode.OVERWRITE);

    assertThat(lake.rows("SELECT count(*), count(DISTINCT writer) FROM t")).containsExactly("10|1");
    for (int version = 1; version < 12; version++) {
      assertThat(lake.actions("t", version, "remove"))
          .map(remove -> remove.get("path"))
          .containsExactly(lake.actions("t", version - 1, "add").get(0).get("path"));
    }
  }

  @Test
  void anAppendThatReadItsTargetNeverLandsOnAVersionItDidNotSee() throws Exception {
    lake.overwrite("t", "SELECT 0 AS n");

    race(writer -> "SELECT max(n) + 1 AS n FROM t", Mode.APPEND);

    assertThat(lake.rows("SELECT count(*), count(DISTINCT n), max(n) FROM t"))
        .containsExactly("13|13|12");
  }

  private void race(IntFunction<String> query, Mode mode) throws Exception {
    var start = new CyclicBarrier(3);
    List<Callable<Void>> writers =
        IntStream.range(0, 3)
            .<Callable<Void>>mapToObj(
                writer ->
                    () -> {
                      for (int round = 0; round < 4; round++) {
                        start.await(1, TimeUnit.MINUTES);
                        lake.con().sql(query.apply(writer)).write().mode(mode).saveAsTable("t");
                      }
                      return null;
                    })
            .toList();
    ExecutorService pool = Executors.newFixedThreadPool(3);
    try {
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "a/../b", "/a", "a/", "a//b", "a/__b", "a\\b", "__x", "", "."})
  void refusesNamesThatAreNotNames(String name) {
    assertThatThrownBy(() -> Task.sql(name, Mode.APPEND))
        .hasMessageContaining("is not a task name");
  }

  @Test
  void refusesATableNameThatIsAPath() {
    assertThatThrownBy(() -> lake.append("a/b", "SELECT 1 AS a"))
        .hasMessageContaining("is not a table name");
  }
}
