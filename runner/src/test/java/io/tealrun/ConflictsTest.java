package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write runs again only if a commit that overtook it could have changed what it read. */
class ConflictsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.con()
        .sql("FROM (VALUES (0, 1, 'old'), (9, 50, 'old')) rows(p, id, v)")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .saveAsTable("t");
  }

  @ParameterizedTest
  @CsvSource({"9, 2, 1", "0, 70, 1", "0, 2, 2"})
  void aMergeDependsOnTheRangeOfItsKeys(int partition, int id, int runs) throws IOException {
    assertThat(
            runsOf(
                source -> Task.load("t", source, Mode.MERGE).key("p", "id"), append(partition, id)))
        .isEqualTo(runs);

    assertThat(lake.rows("SELECT id, v FROM t WHERE p = 0 AND id < 3 ORDER BY id"))
        .containsExactly("1|new", "2|new");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly(runs == 1 ? "4" : "3");
  }

  @ParameterizedTest
  @CsvSource({"9, 1", "0, 2"})
  void replaceWhereDependsOnItsPredicate(int partition, int runs) throws IOException {
    assertThat(
            runsOf(
                source -> Task.load("t", source, Mode.REPLACE_WHERE).where("p = 0"),
                append(partition, 3)))
        .isEqualTo(runs);

    assertThat(lake.rows("SELECT id, v FROM t WHERE p = 0 ORDER BY id"))
        .containsExactly("1|new", "2|new");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly(runs == 1 ? "4" : "3");
  }

  @Test
  void aPathIntoTheTablesFolderDependsOnEveryRow() throws IOException {
    Check byPath = Check.sql("FROM '" + lake.tableFolder("t") + "/**/*.parquet' WHERE id < 0");
    assertThat(
            runsOf(
                source -> Task.load("t", source, Mode.REPLACE_WHERE).where("p = 0").check(byPath),
                append(9, 3)))
        .isEqualTo(2);
  }

  @Test
  void aUniqueCheckDependsOnEveryRow() throws IOException {
    assertThat(
            runsOf(
                source ->
                    Task.load("t", source, Mode.REPLACE_WHERE)
                        .where("p = 0")
                        .check(Check.unique("id")),
                append(9, 3)))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"9, 1", "0, 2"})
  void aCompactionMattersOnlyIfItTakesAFileThatTheWriteReplaces(int partition, int runs)
      throws IOException {
    append(partition, 80).run();

    assertThat(
            runsOf(
                source -> Task.load("t", source, Mode.MERGE).key("p", "id"),
                () -> lake.con().optimize("t")))
        .isEqualTo(runs);

    assertThat(lake.rows("SELECT id, v FROM t ORDER BY id"))
        .containsExactly("1|new", "2|new", "50|old", "80|rival");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET VARIABLE top = (SELECT max(id) FROM t WHERE p = 0); CREATE VIEW next AS SELECT getvariable('top') + 1 AS id",
        "CREATE TEMP TABLE next AS SELECT max(id) + 1 AS id FROM t WHERE p = 0",
        "CREATE TEMP TABLE own AS FROM t WHERE p = 0; CREATE TEMP TABLE next AS SELECT max(id) + 1 AS id FROM own"
      })
  void variablesAndTemporaryTablesCarryTheirFilters(String next) {
    Tealrun con = lake.connect(builder -> builder);
    con.sql(next);
    String insert = "INSERT INTO t SELECT 0, id, 'next' FROM next";

    append(9, 70).run();
    con.sql(insert);
    append(0, 3).run();

    assertThatThrownBy(() -> con.sql(insert)).isInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("SELECT id FROM t WHERE p = 0 ORDER BY id"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void rowsThatAJavaTaskRegistersCarryWhatItRead() {
    record Next(int p, int id, String v) {}
    Task find =
        Task.java(
            "find",
            task -> {
              int top = task.sql("SELECT max(id) FROM t").value(int.class);
              task.register("next", List.of(new Next(0, top + 1, "next")));
              append(0, top + 1).run();
              return Outcome.success();
            });

    RunResult run = lake.run(find, lake.task("t", Mode.APPEND, "FROM next"));

    assertThat(run.tasks().get(1).error()).containsInstanceOf(ConcurrentWriteException.class);
  }

  @Test
  void aRestoreEndsWhileAnotherWriterKeepsAppending() {
    Tealrun other = lake.connect(builder -> builder);
    for (int batch = 0; batch < 30; batch++) {
      other
          .sql("SELECT 1 AS p, 1 AS id, 'b' AS v")
          .write()
          .mode(Mode.APPEND)
          .batchId("b" + batch)
          .saveAsTable("t");
    }
    var stop = new AtomicBoolean();
    CompletableFuture<Void> appending =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                other.sql("INSERT INTO t VALUES (2, 2, 'late')");
              }
            });
    long version;
    try {
      version = lake.con().restore("t", 0).version();
    } finally {
      stop.set(true);
      appending.join();
    }

    assertThat(lake.rows("SELECT id FROM t AT (VERSION => " + version + ") ORDER BY id"))
        .containsExactly("1", "50");
  }

  private Runnable append(int partition, int id) {
    return () -> lake.con().sql("INSERT INTO t VALUES (?, ?, 'rival')", partition, id);
  }

  /** How often a task fetches its two rows, if a rival commits while it first does. */
  private int runsOf(Function<Source, Task> task, Runnable rival) throws IOException {
    var runs = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (runs.incrementAndGet() == 1) {
              rival.run();
            }
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(
                    "[{\"p\":0,\"id\":1,\"v\":\"new\"},{\"p\":0,\"id\":2,\"v\":\"new\"}]"
                        .getBytes(UTF_8));
          }
        });
    server.start();
    try {
      Source source = RestSource.of("http://localhost:" + server.getAddress().getPort() + "/rows");
      lake.connect(builder -> builder).run(List.of(task.apply(source))).orThrow();
    } finally {
      server.stop(0);
    }
    return runs.get();
  }
}
