package io.tealrun.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import io.tealrun.TestLake;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetLayoutTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource({
    "0, 2, 2000000",
    "1500000, 2, 2000000",
    "3000000, 2, 1370000",
    "6000000, 2, 1435000",
    "3000000, 16, 2000000",
    "9223372036854775807, 1, 2000000"
  })
  void rowGroupsStayBetweenOneAndTwoMillionRows(long rows, long threads, long expected) {
    assertThat(ParquetLayout.rowGroupRows(rows, threads)).isCloseTo(expected, within(10L));
  }

  @Test
  void aLargeFileIsLoadedIntoOneFileWithAFullRowGroupForEachThread() {
    Tealrun con = lake.connect(builder -> builder.threads(2).memoryLimit("4GB"));
    String file = "'" + lake.folder().resolve("in.parquet") + "'";
    con.sql("COPY (SELECT hash(range)::DOUBLE AS x FROM range(2500000)) TO " + file);

    con.sql("FROM " + file).write().mode(Mode.OVERWRITE).saveAsTable("t");

    assertThat(lake.actions("t", 0, "add")).hasSize(1);
    assertThat(
            con.sql(
                    "SELECT row_group_num_rows FROM parquet_metadata('%s/*.parquet') ORDER BY 1 DESC"
                        .formatted(lake.tableFolder("t")))
                .list(Long.class))
        .first(LONG)
        .isCloseTo(1_120_000L, within(2_048L));
  }
}
