package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;

/** Queries whose time is nearly all overhead. */
final class SmallQueries implements Comparison {
  private static final String DUCKDB = "bare DuckDB";
  private static final int QUERIES_IN_A_ROUND = 1_000;
  private static final int WARM_UPS = 3;

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    scratch.write(SmallAppends.batches(0, 10), Mode.OVERWRITE, "small");
    scratch.write("FROM " + scan(bench.tpch().data("lineitem")), Mode.OVERWRITE, "lineitem");
    for (String table : List.of("small", "lineitem")) {
      scratch.execute("CREATE VIEW " + table + " AS FROM " + scan(scratch.tableFolder(table)));
    }
    long count = scratch.checksum("lineitem").rowCount();
    int rounds = bench.options().rounds;
    return List.of(
        row(scratch, rounds, "SELECT 1", i -> "SELECT 1", i -> 1),
        row(
            scratch,
            rounds,
            "Lookup in a table of 1,000 rows",
            i -> "SELECT label FROM small WHERE id = " + i + " % 1000",
            i -> "row " + i % 1000),
        row(
            scratch,
            rounds,
            "Count lineitem, " + bench.scale(1),
            i -> "SELECT count(*) FROM lineitem",
            i -> count));
  }

  private static Row row(
      Scratch scratch, int rounds, String work, IntFunction<String> query, IntFunction<?> answer)
      throws Exception {
    List<Contender> contenders =
        List.of(
            asking(TEALRUN, sql -> scratch.tealrun().sql(sql).value(Object.class), query, answer),
            asking(DUCKDB, sql -> scratch.rows(sql).get(0).get(0), query, answer));
    return new Row.Maker(work, Rounds.measure(contenders, WARM_UPS, rounds))
        .beside(TEALRUN, DUCKDB);
  }

  private static Contender asking(
      String name, Engine engine, IntFunction<String> query, IntFunction<?> answer) {
    return new Contender(
        name,
        run ->
            time(
                    () -> {
                      // No lookup's text comes twice, so none is spared its parsing.
                      for (int i = run * QUERIES_IN_A_ROUND;
                          i < (run + 1) * QUERIES_IN_A_ROUND;
                          i++) {
                        require(answer.apply(i), engine.value(query.apply(i)));
                      }
                    })
                / QUERIES_IN_A_ROUND);
  }

  private interface Engine {
    Object value(String query) throws SQLException;
  }
}
