package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.util.List;
import java.util.Locale;

/** Showing a large table beside asking DuckDB alone for its first rows and its count. */
final class ShowLineitem implements Comparison {
  private static final String APART = "a bare LIMIT and count";
  private static final int SHOWN_ROWS = 40;
  private static final int SHOWS_IN_A_ROUND = 10;

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    String source = "FROM " + scan(bench.tpch().data("lineitem"));
    scratch.write(source, Mode.OVERWRITE, "lineitem");
    scratch.execute("CREATE VIEW lineitem AS FROM " + scan(scratch.tableFolder("lineitem")));
    long count = (Long) scratch.rows("SELECT count(*) " + source).get(0).get(0);
    String ending = String.format(Locale.ROOT, "%,d rows (%d shown)\n", count, SHOWN_ROWS);
    Tealrun con = scratch.tealrun();
    Contender.Step show =
        () -> require(true, con.sql("FROM lineitem").toTable(SHOWN_ROWS).endsWith(ending));
    Contender.Step apart =
        () -> {
          require(SHOWN_ROWS, scratch.rows("FROM lineitem LIMIT " + SHOWN_ROWS).size());
          require(count, scratch.rows("SELECT count(*) FROM lineitem").get(0).get(0));
        };
    List<Contender> contenders =
        List.of(
            new Contender(TEALRUN, run -> time(show)), new Contender(APART, run -> time(apart)));
    var rows =
        new Row.Maker(
            "Show all of lineitem, " + bench.scale(1),
            Rounds.measure(
                contenders, SHOWS_IN_A_ROUND, SHOWS_IN_A_ROUND * bench.options().rounds));
    return List.of(rows.beside(TEALRUN, APART));
  }
}
