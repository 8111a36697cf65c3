package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The short cuts of a merge: its source's files serve as they are, and few columns are compared.
 */
class LargeMergeTest {
  private static final String ROWS =
      "SELECT range // 4 AS a, range % 4 AS b, 0 AS x, 0 AS y, md5(range::VARCHAR) || md5((-range)::VARCHAR) AS z FROM range(400000)";

  @RegisterExtension final TestLake lake = new TestLake();

  private WriteResult merge(String query, String... key) {
    return lake.con().sql(query).write().mode(Mode.MERGE).key(key).saveAsTable("t");
  }

  @Test
  void rowsThatDifferUnlikeTheFirstOnesAreUpdatedToo() {
    lake.con()
        .sql(ROWS)
        .write()
        .mode(Mode.OVERWRITE)
        .property("delta.enableDeletionVectors", "true")
        .saveAsTable("t");
    String source =
        """
        SELECT a + (a = 99990)::INT * 100 AS a, b, (a < 50000)::INT AS x, (a // 10000 = 6)::INT AS y, if(a // 10000 = 7, 'new', z) AS z
        FROM (%s) WHERE a %% 10 = 0 AND b < 2"""
            .formatted(ROWS);

    assertThat(merge(source, "b", "a").changedRows()).contains(new ChangedRows(2, 14_000, 0));
    assertThat(lake.rows("SELECT count(*), sum(x), sum(y), count(*) FILTER (z = 'new') FROM t"))
        .containsExactly("400002|10000|2000|2000");
    assertThat(merge(source, "a", "b").committed()).isFalse();
  }

  @Test
  void anUnchangedRowDoesNotHideAKeyThatTheTableHasTwice() throws IOException {
    lake.append("t", "FROM (VALUES (1, 'a'), (1, 'b'), (2, 'same')) v(k, v)");

    merge("FROM (VALUES (1, 'new'), (2, 'same')) v(k, v)", "k");

    assertThat(lake.rows("FROM t ORDER BY ALL")).containsExactly("1|new", "1|new", "2|same");
    assertThat(lake.contents("t").stream().filter(file -> file.toString().endsWith(".parquet")))
        .hasSize(1 + lake.actions("t", 1, "add").size());
  }
}
