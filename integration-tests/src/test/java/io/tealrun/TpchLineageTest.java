package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.tpch.TpchQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TpchLineageTest {
  /** The tables of each query, from the specification. */
  private static final List<String> TABLES =
      List.of(
          "lineitem",
          "nation part partsupp region supplier",
          "customer lineitem orders",
          "lineitem orders",
          "customer lineitem nation orders region supplier",
          "lineitem",
          "customer lineitem nation orders supplier",
          "customer lineitem nation orders part region supplier",
          "lineitem nation orders part partsupp supplier",
          "customer lineitem nation orders",
          "nation partsupp supplier",
          "lineitem orders",
          "customer orders",
          "lineitem part",
          "lineitem supplier",
          "part partsupp supplier",
          "lineitem part",
          "customer lineitem orders",
          "lineitem part",
          "lineitem nation part partsupp supplier",
          "lineitem nation orders supplier",
          "customer orders");

  @Test
  void findsTheTablesOfAllQueries() throws IOException {
    List<String> found = new ArrayList<>();
    for (TpchQuery query : TpchQuery.all()) {
      List<Lineage.Entry> statements = Lineage.of(query.sql()).statements();
      assertThat(statements).allMatch(statement -> statement.unknown().isEmpty());
      found.add(String.join(" ", statements.get(statements.size() - 1).sources()));
    }
    assertThat(found).isEqualTo(TABLES);
  }
}
