package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that are too wide for DuckDB to sort within its memory. */
@Tag("stress")
class WideRowsTest {
  private static final String ROWS =
      "SELECT range AS id, (range * 7919) % 10007 AS k, nullif(range % 3, 0) AS p, {'n': range} AS s, repeat(md5(range::VARCHAR), 320) AS body FROM range(30000)";
  private static final String DIGEST = "SELECT count(*), sum(hash(id, k, p, s, body)) FROM ";

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource({"true, false", "false, true", "true, true"})
  void areSortedAndPartitionedAllTheSame(boolean sorted, boolean partitioned) throws IOException {
    ResultWriter writer =
        lake.connect(builder -> builder.memoryLimit("256MB").threads(2))
            .sql(ROWS)
            .write()
            .mode(Mode.OVERWRITE);
    writer = sorted ? writer.sortBy("k") : writer;
    (partitioned ? writer.partitionBy("p") : writer).saveAsTable("t");

    assertThat(lake.rows(DIGEST + "t")).isEqualTo(lake.rows(DIGEST + "(" + ROWS + ")"));
    assertThat(lake.contents("t")).noneMatch(file -> file.toString().contains("_staging"));
    if (sorted) {
      assertThat(
              lake.rows(
                  "SELECT count(*) FROM (SELECT k < lag(k) OVER (PARTITION BY parse_dirpath(filename) ORDER BY filename, file_row_number) AS early FROM read_parquet('%s/**/*.parquet')) WHERE early"
                      .formatted(lake.tableFolder("t"))))
          .containsExactly("0");
    }
  }

  @Test
  void theDefaultLimitLeavesRoomForTheHeap() {
    long limit =
        lake.con()
            .sql("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
            .value(long.class);
    long total =
        ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
            .getTotalMemorySize();

    assertThat(limit).isBetween(total / 5, total - Runtime.getRuntime().maxMemory());
  }
}
