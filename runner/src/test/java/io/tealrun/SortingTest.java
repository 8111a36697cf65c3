package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SortingTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void eachPartitionIsSortedOnceAndRowsKeepTheirIds() {
    lake.con()
        .sql("SELECT range AS id, (range * 7) % 10 AS \"a b\", range // 10 AS p FROM range(20)")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .property("delta.enableRowTracking", "true")
        .property("delta.enableDeletionVectors", "true")
        .saveAsTable("t");
    long firstId =
        lake.actions("t", 0, "add").stream()
            .filter(add -> add.get("path").asText().startsWith("p=0"))
            .findFirst()
            .orElseThrow()
            .get("baseRowId")
            .asLong();

    assertThat(lake.con().optimize("t", List.of("A b")).filesAdded()).isEqualTo(2);
    assertThat(lake.con().optimize("t", List.of("a b")).committed()).isFalse();
    assertThat(lake.con().optimize("t").committed()).isFalse();
    lake.con().sql("DELETE FROM t WHERE id = 3");
    assertThat(lake.con().sql("OPTIMIZE t SORT BY (\"a b\")").toTable(5)).contains("files_removed");

    assertThat(lake.actions("t", 3, "remove")).hasSize(1);
    assertThat(
            lake.rows(
                "SELECT list(a ORDER BY file_row_number), bool_and(row_id = id + %s) FROM read_parquet(%s) v(id, a, row_id)"
                    .formatted(firstId, added(3))))
        .containsExactly("[0, 2, 3, 4, 5, 6, 7, 8, 9]|true");
    assertThat(lake.con().optimize("t", List.of("id")).filesRemoved()).isEqualTo(2);
  }

  @Test
  void aSortLargerThanMemoryGivesRowGroupsThatDoNotOverlap() {
    Tealrun con = lake.connect(options -> options.memoryLimit("100MB").threads(2));
    con.sql(
        "CREATE TABLE t AS SELECT (hash(range) % 1000003)::BIGINT AS k, repeat('x', 150) || range AS text FROM range(700000)");

    con.optimize("t", List.of("k"));

    assertThat(
            lake.rows(
                "SELECT count(*) > 3, bool_and(least >= earlier) FROM (SELECT stats_min_value::HUGEINT AS least, lag(stats_max_value::HUGEINT) OVER (ORDER BY row_group_id) AS earlier FROM parquet_metadata(%s) WHERE path_in_schema = 'k')"
                    .formatted(added(1))))
        .containsExactly("true|true");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("700000");
  }

  @Test
  void clusteringColumnsAreHonouredAndAnotherEnginesClusteringIsLeft() throws Exception {
    var table =
        new ForeignTable(
            lake,
            ForeignTable.field(
                "s",
                ForeignTable.struct(
                    ForeignTable.field("a", "long"), ForeignTable.field("b", "long"))));
    table.write("mixed.parquet", "SELECT {a: range, b: -range} AS s FROM range(3)");
    table
        .write("theirs.parquet", "SELECT {a: 9::BIGINT, b: 9::BIGINT} AS s")
        .put("clusteringProvider", "liquid");
    table.commit();
    lake.editCommit(
        "t",
        0,
        text ->
            text.replace(
                    "\"writerFeatures\":[",
                    "\"writerFeatures\":[\"clustering\",\"domainMetadata\",")
                + Json.print(
                    Map.of(
                        "domainMetadata",
                        Map.of(
                            "domain",
                            "delta.clustering",
                            "removed",
                            false,
                            "configuration",
                            "{\"clusteringColumns\":[[\"s\",\"b\"]]}")))
                + "\n");

    assertThat(lake.con().optimize("t").filesRemoved()).isOne();
    assertThat(lake.rows("SELECT s.b FROM read_parquet(" + added(1) + ") ORDER BY file_row_number"))
        .containsExactly("-2", "-1", "0");
    assertThat(lake.con().optimize("t").committed()).isFalse();
    assertThatThrownBy(() -> lake.con().optimize("t", List.of("s.a")))
        .hasMessageContaining("clustered by s.b");
  }

  @Test
  void columnsThatCannotHelpAreRefused() {
    lake.con()
        .sql("SELECT 1 AS id, [1] AS l, 1 AS p")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .saveAsTable("t");
    Map.of(
            "SORT BY (idd)",
            "no column idd",
            "SORT BY (p)",
            "partition column",
            "SORT BY l",
            "list",
            "SORT BY (id, ID)",
            "twice",
            "ZORDER BY (id)",
            "SORT BY",
            "SORT BY (id DESC)",
            "DESC is not understood",
            "WHERE p = 1",
            "WHERE is not understood")
        .forEach(
            (clause, message) ->
                assertThatThrownBy(() -> lake.con().sql("OPTIMIZE t " + clause))
                    .hasMessageContaining(message));
    assertThat(lake.con().history("t")).hasSize(1);
  }

  private String added(int version) {
    return "'"
        + lake.tableFolder("t")
            .resolve(lake.actions("t", version, "add").get(0).get("path").asText())
        + "'";
  }
}
