package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables of many partitions, files or columns, judged by statements run and by memory limits. */
@Tag("stress")
class ManyFilesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void compactingManyPartitionsTakesFewerStatementsThanThereArePartitions() {
    int partitions = 120;
    Tealrun con = lake.connect(TealrunBuilder::neverCompact);
    for (int n = 1; n <= 2; n++) {
      con.sql(
              "SELECT nullif(range, 7) AS p, range * %d AS n FROM range(%d)"
                  .formatted(n, partitions))
          .write()
          .mode(Mode.APPEND)
          .partitionBy("p")
          .saveAsTable("t");
    }
    con.sql("CALL enable_logging('QueryLog')");

    assertThat(con.optimize("t").filesAdded()).isEqualTo(partitions);

    assertThat(con.sql("SELECT count(*) FROM duckdb_logs").value(Integer.class))
        .isBetween(1, partitions);
    assertThat(lake.rows("SELECT p, sum(n) FROM t GROUP BY p"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, partitions)
                .mapToObj(p -> (p == 7 ? "NULL" : String.valueOf(p)) + "|" + 3 * p)
                .toList());
  }

  @Test
  void fiveThousandColumnsAreLookedUpAndCompacted() {
    String select =
        IntStream.range(0, 5_000)
            .mapToObj(column -> "range + " + column + " AS c" + column)
            .collect(joining(", ", "SELECT ", " FROM "));
    lake.append("t", select + "range(0, 10)");
    lake.append("t", select + "range(10, 20)");
    String lookUp = "SELECT c1, c4999 FROM t WHERE c0 = 15";

    assertThat(lake.rows(lookUp)).containsExactly("16|5014");
    assertThat(lake.con().sql("EXPLAIN " + lookUp).toTable(0)).contains("1 of 2 files read");

    OptimizeResult optimized = lake.con().optimize("t");

    assertThat(optimized.filesRemoved()).isEqualTo(2);
    assertThat(optimized.filesAdded()).isEqualTo(1);
    assertThat(lake.rows(lookUp)).containsExactly("16|5014");
    assertThat(lake.rows("SELECT count(*), sum(c0), sum(c2500), sum(c4999) FROM t"))
        .containsExactly("20|190|50190|100170");
  }

  @Test
  void manyWideFilesOfUnequalSizeAreReadWithinASmallMemoryLimit() throws Exception {
    ForeignTable table = table(300);
    table.write("first.parquet", rows(300, 1)).put("stats", "{\"numRecords\":1}");
    table.write("0.parquet", rows(300, 20)).put("stats", "{\"numRecords\":20}");
    for (int file = 1; file < 600; file++) {
      copy(table, file).put("stats", "{\"numRecords\":20}");
    }
    table.commit();

    assertThat(limited().sql("SELECT count(*) FROM t").value(Integer.class)).isEqualTo(12_001);
  }

  @Test
  void manyFilesAreSkippedByManyColumnsWithinASmallMemoryLimit() throws Exception {
    ForeignTable table = table(30);
    table.write("0.parquet", rows(30, 1));
    for (int file = 1; file < 5_000; file++) {
      // Opening one of those that are absent would fail the query.
      boolean matches = file % 1_000 == 0;
      String bounds = each(30, "\"c%d\":" + (matches ? 0 : file), ",");
      (matches ? copy(table, file) : table.add(file + ".parquet"))
          .put(
              "stats",
              "{\"numRecords\":1,\"minValues\":{%1$s},\"maxValues\":{%1$s}}".formatted(bounds));
    }
    table.commit();

    String query = "SELECT count(*) FROM t WHERE " + each(30, "c%d = 0", " AND ");
    assertThat(limited().sql(query).value(Integer.class)).isEqualTo(5);
  }

  private Tealrun limited() {
    return lake.connect(options -> options.memoryLimit("24MB").threads(1));
  }

  private ForeignTable table(int columns) throws IOException {
    return new ForeignTable(
        lake,
        IntStream.range(0, columns)
            .mapToObj(column -> ForeignTable.field("c" + column, "long"))
            .toArray(String[]::new));
  }

  private static ObjectNode copy(ForeignTable table, int file) throws IOException {
    Files.copy(table.path("0.parquet"), table.path(file + ".parquet"));
    return table.add(file + ".parquet");
  }

  private static String rows(int columns, int rows) {
    return "SELECT " + each(columns, "range AS c%d", ", ") + " FROM range(" + rows + ")";
  }

  private static String each(int columns, String format, String separator) {
    return IntStream.range(0, columns).mapToObj(format::formatted).collect(joining(separator));
  }
}
