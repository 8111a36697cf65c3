package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UseSchemaTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void bareNamesFollowTheSchemaBackAndForth() {
    lake.overwrite("t", "SELECT 'dbo' AS here");
    lake.overwrite("silver.t", "SELECT 'silver' AS here");
    Result earlier = lake.con().sql("FROM t");

    for (String schema : List.of("silver", "dbo", "silver", "silver", "dbo")) {
      assertThat(lake.rows("FROM silver.t")).containsExactly("silver");
      lake.con().useSchema(schema);
      assertThat(lake.rows("FROM t")).containsExactly(schema);

      assertThat(lake.rows("SELECT t.here, a.here, b.here FROM t, dbo.t a, silver.t b"))
          .containsExactly(schema + "|dbo|silver");
      assertThat(lake.rows("FROM t")).containsExactly(schema);
      assertThat(earlier.value(String.class)).isEqualTo("dbo");
    }
  }

  @Test
  void writesFollowItAndTemporaryObjectsStay() {
    lake.overwrite("silver.t", "SELECT 1 AS n");
    lake.con().sql("CREATE TEMP TABLE kept AS SELECT 2 AS n; SET VARIABLE v = 3");

    lake.con().useSchema("silver");
    lake.con().sql("INSERT INTO t SELECT n + $v FROM kept");

    assertThat(lake.rows("FROM silver.t ORDER BY n")).containsExactly("1", "5");
    assertThatThrownBy(() -> lake.con().useSchema("silvre"))
        .hasMessageContaining("Did you mean 'silver'?");
  }
}
