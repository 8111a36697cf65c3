package io.tealrun;

import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.onelake.Request;
import io.tealrun.onelake.Traffic;
import io.tealrun.tpch.TpchFolder;
import java.math.BigDecimal;
import java.nio.file.Path;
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
    assertThat(traffic.requests()).isLessThan(20);
  }
}
