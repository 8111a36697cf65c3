package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Deletion vectors that one query has loaded serve the next, and never a query of other rows. */
class CachedVectorsTest {
  private static final int ROWS = 100_000;

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.con()
        .sql("SELECT range AS id FROM range(" + ROWS + ")")
        .write()
        .mode(Mode.OVERWRITE)
        .property("delta.enableDeletionVectors", "true")
        .saveAsTable("t");
  }

  private static long sumWithout(int remainders) {
    return LongStream.range(0, ROWS).filter(id -> id % 100 >= remainders).sum();
  }

  @Test
  void eachVersionHasItsOwnRowsWhileVectorsComeAndGoUnderAnOpenStream() {
    lake.con().sql("DELETE FROM t WHERE id % 100 = 0");
    try (Stream<Long> open = lake.con().sql("FROM t").stream(Long.class)) {
      for (int version = 2; version <= 40; version++) {
        lake.con().sql("DELETE FROM t WHERE id % 100 = ?", version - 1);
        assertThat(lake.rows("SELECT sum(id) FROM t")).containsExactly("" + sumWithout(version));
      }
      assertThat(open.mapToLong(id -> id).sum()).isEqualTo(sumWithout(1));
    }
    for (int version : List.of(40, 2, 39, 2)) {
      assertThat(lake.rows("SELECT sum(id) FROM t VERSION AS OF " + version))
          .containsExactly("" + sumWithout(version));
    }
  }

  @Test
  void noListingShowsThem() {
    lake.con().sql("DELETE FROM t WHERE id % 100 = 0");
    assertThat(lake.rows("SELECT sum(id) FROM t")).containsExactly("" + sumWithout(1));

    assertThat(lake.rows("SELECT table_name FROM duckdb_tables()")).isEmpty();
  }
}
