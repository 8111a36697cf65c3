package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.tpch.TpchFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What deletion vectors cost the queries that read past them. */
final class QueriesAfterDeletes implements Comparison {
  private static final String DELETED = "1% deleted";
  private static final String WHOLE = "nothing deleted";
  private static final Map<String, String> DOOMED =
      Map.of(
          "lineitem",
          "hash(l_orderkey, l_linenumber) % 100 = 0",
          "orders",
          "hash(o_orderkey) % 100 = 0");

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    try (var other = new Scratch(scratch.folder())) {
      List<Contender> contenders =
          List.of(
              contender(DELETED, bench, scratch, DOOMED), contender(WHOLE, bench, other, Map.of()));
      var rows =
          new Row.Maker(
              "22 TPC-H queries with vectors on lineitem and orders, " + bench.scale(1),
              Rounds.measure(contenders, 1, bench.options().rounds));
      return List.of(rows.beside(DELETED, WHOLE));
    }
  }

  private static Contender contender(
      String name, Bench bench, Scratch scratch, Map<String, String> doomed) throws Exception {
    for (String table : TpchFolder.tables()) {
      Path source = bench.tpch().data(table);
      String condition = doomed.getOrDefault(table, "false");
      scratch.writeWithVectors(source, table);
      scratch.tealrun().sql("DELETE FROM " + table + " WHERE " + condition);
      scratch.execute(
          "CREATE VIEW %s AS FROM %s WHERE NOT (%s)".formatted(table, scan(source), condition));
    }
    List<String> queries = TpchQueries.queries();
    List<List<String>> expected = TpchQueries.answers(scratch, queries);
    return new Contender(
        name, run -> TpchQueries.answer(TpchQueries.tealrun(scratch), queries, expected));
  }
}
