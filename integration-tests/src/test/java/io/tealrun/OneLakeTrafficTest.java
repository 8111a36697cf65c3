package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.Store;
import io.tealrun.internal.storage.azure.AzureStore;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Request;
import io.tealrun.onelake.Traffic;
import io.tealrun.tpch.TpchFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What moves over the network, by the server's count. */
class OneLakeTrafficTest {
  private static final String TWO_COLUMNS =
      "SELECT sum(l_quantity) FROM lineitem WHERE l_shipdate < DATE '1995-01-01'";

  @RegisterExtension final TestOneLake lake = new TestOneLake();

  @Test
  void aQueryMovesItsColumnsOnce(@TempDir Path folder) throws Exception {
    String source =
        "read_parquet(" + string(TpchFolder.write(folder, 0.01).data("lineitem").toString()) + ")";
    BigDecimal expected;
    long tableBytes;
    try (Tealrun writer = lake.builder().build()) {
      expected = writer.sql(TWO_COLUMNS.replace("lineitem", source)).value(BigDecimal.class);
      tableBytes =
          writer
              .sql("FROM " + source)
              .write()
              .mode(Mode.OVERWRITE)
              .saveAsTable("lineitem")
              .bytesWritten();
    }
    lake.server.takeTraffic();

    TealrunBuilder oneCache = lake.builder();
    try (Tealrun con = oneCache.build()) {
      assertThat(con.sql(TWO_COLUMNS).value(BigDecimal.class)).isEqualTo(expected);
      Traffic first = lake.server.takeTraffic();
      assertThat(first.dataReads().bytesSent()).isPositive();
      assertThat(first.bytesSent()).isLessThanOrEqualTo(tableBytes / 5);

      assertThat(con.sql(TWO_COLUMNS).value(BigDecimal.class)).isEqualTo(expected);
    }
    try (Tealrun later = oneCache.build()) {
      assertThat(later.sql(TWO_COLUMNS).value(BigDecimal.class)).isEqualTo(expected);
    }
    assertThat(lake.server.takeTraffic().dataReads().paths()).isEmpty();
  }

  @Test
  void aTableThatExistsIsNotLookedForAmongTheViews() {
    try (Tealrun writer = lake.builder().build()) {
      writer.sql("CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW dbo.v AS FROM t");
    }
    assertThat(lake.server.takeTraffic().paths()).anyMatch(path -> path.contains(".tealrun/views"));
    try (Tealrun con = lake.builder().build()) {
      con.sql("INSERT INTO t SELECT n + 1 FROM t");
      assertThat(con.sql("SELECT sum(n)::INT FROM t").value(Integer.class)).isEqualTo(3);
    }
    assertThat(lake.server.takeTraffic().paths()).noneMatch(path -> path.contains(".tealrun"));
  }

  @Test
  void skippingAnOldBatchTakesAFewRequests() {
    Function<Tealrun, WriteResult> load =
        con -> con.sql("SELECT 0 AS n").write().mode(Mode.APPEND).batchId("old").saveAsTable("t");
    try (Tealrun writer = lake.builder().build()) {
      assertThat(load.apply(writer).committed()).isTrue();
      for (int n = 1; n <= 45; n++) {
        writer.sql("INSERT INTO t VALUES (?)", n);
      }
    }
    lake.server.takeTraffic();

    try (Tealrun con = lake.builder().build()) {
      assertThat(load.apply(con).committed()).isFalse();
    }

    assertThat(
            lake.server.takeTraffic().paths().stream()
                .filter(path -> path.endsWith(".json"))
                .distinct())
        .hasSizeBetween(1, 12);
  }

  @Test
  void historyAsksForSeveralCommitsAtOnce() {
    int commits = 6;
    try (Tealrun writer = lake.builder().build()) {
      IntStream.range(0, commits).forEach(n -> append(writer, "t", n));
    }
    var notYetAsked = new CountDownLatch(commits);
    var waitedInVain = new AtomicBoolean();
    lake.server.hold(
        request -> {
          if (request.isRead() && request.path().endsWith(".json")) {
            notYetAsked.countDown();
            // The limit only ends a test that has failed.
            if (!waitedInVain.get() && !notYetAsked.await(25, TimeUnit.SECONDS)) {
              waitedInVain.set(true);
            }
          }
        });

    try (Tealrun con = lake.builder().build()) {
      assertThat(con.history("t", commits))
          .extracting(HistoryEntry::version)
          .containsExactly(5L, 4L, 3L, 2L, 1L, 0L);
    }

    assertThat(notYetAsked.getCount()).isZero();
    assertThat(waitedInVain).isFalse();
  }

  @Test
  void whatWasJustWrittenIsNotDownloaded() {
    try (Tealrun con = lake.builder().build()) {
      con.sql("FROM range(1000) AS r(n)").write().mode(Mode.APPEND).saveAsTable("t");

      assertThat(con.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(499_500);
    }
    assertThat(lake.server.takeTraffic().dataReads().paths()).isEmpty();
  }

  @Test
  void skippedFilesAreNotFetched() {
    try (Tealrun writer = lake.builder().build()) {
      writer
          .sql("SELECT range AS n, n % 5 AS part FROM range(10)")
          .write()
          .mode(Mode.APPEND)
          .partitionBy("part")
          .saveAsTable("t");
    }
    try (Tealrun con = lake.builder().build()) {
      assertThat(con.sql("SELECT sum(n) FROM t WHERE part = 3").value(Long.class)).isEqualTo(11);
    }
    assertThat(lake.server.takeTraffic().dataReads().paths())
        .singleElement()
        .asString()
        .contains("/part=3/");
  }

  @Test
  void aReaderStartsAtTheCheckpoint() {
    try (Tealrun writer = lake.builder().build()) {
      for (int n = 0; n <= 3; n++) {
        writer
            .sql("SELECT ? AS n", n)
            .write()
            .mode(Mode.APPEND)
            .property("delta.checkpointInterval", "2")
            .saveAsTable("t");
      }
    }
    lake.server.takeTraffic();

    try (Tealrun con = lake.builder().build()) {
      assertThat(con.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(6);
    }
    assertThat(lake.server.takeTraffic().where(Request::isRead).paths())
        .anyMatch(path -> path.endsWith("2.checkpoint.parquet"))
        .noneMatch(path -> path.matches(".*/0+[012][.]json"));
  }

  @Test
  void queryingOneOfAThousandTablesOpensOnlyItsLog() {
    try (Tealrun writer = lake.builder().build()) {
      writer.sql("SELECT 42 AS n").write().mode(Mode.APPEND).saveAsTable("t0");
    }
    IntStream.range(1, 1000).forEach(n -> lake.lakehouse.copy("Tables/dbo/t0", "Tables/dbo/t" + n));
    lake.server.takeTraffic();

    try (Tealrun con = lake.builder().build()) {
      assertThat(con.sql("SELECT n FROM t777").value(Integer.class)).isEqualTo(42);
    }
    Traffic traffic = lake.server.takeTraffic();
    assertThat(traffic.where(request -> request.path().contains("/dbo/t")).paths())
        .isNotEmpty()
        .allMatch(path -> path.matches(".*/dbo/t777(/.*)?"));
    assertThat(traffic.requests()).isLessThanOrEqualTo(6);
  }

  @Test
  void theTpchPipelineKeepsToItsRequests(@TempDir Path parent) throws Exception {
    TpchFolder folder = TpchFolder.write(parent, 0.01);
    for (int limit : List.of(749, 714)) {
      try (Tealrun con = lake.builder().sqlFolder(folder.path()).build()) {
        con.run(folder.pipeline().named("tpch")).orThrow();
      }
      assertThat(lake.server.takeTraffic().requests()).isLessThanOrEqualTo(limit);
    }
  }

  @Test
  void aWriterNeverDownloadsItsOwnCommits() {
    try (Tealrun con = lake.builder().build()) {
      append(con, "t", 0);
      for (int n = 1; n < 4; n++) {
        lake.server.takeTraffic();
        append(con, "t", n);
        Traffic traffic = lake.server.takeTraffic();
        assertThat(traffic.where(Request::isRead).paths()).isEmpty();
        assertThat(traffic.requests()).isLessThanOrEqualTo(11);
      }
    }
  }

  @Test
  void eachCommitIsDownloadedOnce() {
    try (Tealrun writer = lake.builder().build();
        Tealrun other = lake.builder().build()) {
      IntStream.range(0, 4).forEach(n -> append(writer, "t", n));
      lake.server.takeTraffic();
      assertThat(other.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(6);
      append(writer, "t", 4);
      append(other, "t", 5);
      assertThat(other.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(15);
    }
    Traffic commits =
        lake.server
            .takeTraffic()
            .where(request -> request.isRead() && request.path().endsWith(".json"));
    assertThat(commits.requests()).isEqualTo(5);
  }

  @Test
  void aRemadeTableGetsNoneOfTheOldCommits() throws IOException {
    try (Tealrun writer = lake.builder().build();
        Tealrun reader = lake.builder().build();
        Tealrun remaker = lake.builder().build()) {
      append(writer, "t", 1);
      append(writer, "t", 2);
      assertThat(reader.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(3);

      deleteTables();
      append(remaker, "t", 3);
      append(remaker, "t", 4);
      assertThat(reader.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(7);
      assertThat(writer.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(7);

      deleteTables();
      append(writer, "t", 5);
      append(writer, "t", 6);
      assertThat(writer.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(11);
      assertThat(reader.sql("SELECT sum(n) FROM t").value(Long.class)).isEqualTo(11);
    }
  }

  @Test
  void aCachedLogDoesNotHideThatTheTableWasDeleted() throws Exception {
    try (Tealrun con = lake.builder().build()) {
      append(con, "t", 1);
    }
    String url = "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse/Tables/dbo/t";
    try (Store store = AzureStore.open(azure())) {
      var table = new DeltaTable("t", store.locate(url));
      Optional<TableSnapshot> base = table.latest();
      var note = new CommitNote(Operation.WRITE, Map.of(), Map.of(), /* blindAppend= */ true);
      var change = new Change(base.orElseThrow().definition(), List.of(), List.of(), note);

      deleteTables();

      assertThat(table.commit(base, change)).isEmpty();
    }
    assertThat(lake.lakehouse.files("Tables/dbo/t")).isEmpty();
  }

  private void deleteTables() throws IOException {
    Scratch.remove(azure(), "Analytics", "Sales", "dbo");
    // Without its dbo folder, a lakehouse would count as one without schemas.
    lake.lakehouse.put("Tables/dbo/.keep", new byte[0]);
  }

  private AzureSettings azure() {
    var signIn =
        new AzureSettings.Credential(
            lake.server.tokens().credential(OneLakeServer.OWNER, Duration.ofHours(1)));
    return AzureSettings.of(signIn, lake.server.endpoint(), lake.server.endpoint());
  }

  private static void append(Tealrun con, String table, int n) {
    con.sql("SELECT ? AS n", n).write().mode(Mode.APPEND).saveAsTable(table);
  }
}
