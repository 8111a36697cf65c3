package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LineageTest {
  @Test
  void givesStatementsSourcesProducersAndStages() {
    Lineage lineage =
        Lineage.of(
            """
        DROP TABLE IF EXISTS summary;
        CREATE TABLE Summary AS FROM orders JOIN crm.customers USING (id);
        CREATE TABLE by_customer AS FROM orders;
        INSERT INTO summary FROM late_orders;
        CREATE TABLE by_month AS FROM summary;
        """);
    assertThat(lineage.statements())
        .map(Lineage.Entry::sources)
        .containsExactly(
            List.of(),
            List.of("crm.customers", "orders"),
            List.of("orders"),
            List.of("late_orders"),
            List.of("summary"));
    assertThat(lineage.producing("dbo.SUMMARY"))
        .map(statement -> statement.sql().substring(0, 6))
        .containsExactly("DROP T", "CREATE", "INSERT");
    assertThat(lineage.stages())
        .containsExactly(Set.of("summary", "by_customer"), Set.of("by_month"));
  }

  @Test
  void seesThroughWhatStaysInTheSession() {
    Lineage lineage =
        Lineage.of(
            """
        CREATE VIEW v AS FROM a; CREATE TEMP TABLE t AS FROM v; INSERT INTO t FROM b;
        SET VARIABLE n = (FROM c); CREATE MACRO m() AS TABLE FROM d;
        CREATE TABLE result AS SELECT $n FROM t, m()
        """);
    assertThat(lineage.producing("result").get(0).sources()).containsExactly("a", "b", "c", "d");
    assertThat(lineage.stages()).containsExactly(Set.of("result"));
  }

  @Test
  void rewritesATableOnlyAfterItsReadersAndKeepsTheUnknownApart() {
    assertThat(
            Lineage.of(
                    "CREATE TABLE a AS SELECT 1; CREATE TABLE b AS FROM a; INSERT INTO a VALUES (2)")
                .stages())
        .containsExactly(Set.of("a"), Set.of("b"), Set.of("a"));
    assertThat(
            Lineage.of(
                    "CREATE TABLE a AS SELECT 1; CREATE TABLE b AS FROM mystery(); CREATE TABLE c AS SELECT 1")
                .stages())
        .containsExactly(Set.of("a"), Set.of("b"), Set.of("c"));
  }
}
