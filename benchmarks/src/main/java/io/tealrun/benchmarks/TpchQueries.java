package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.tpch.TpchFolder;
import io.tealrun.tpch.TpchQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What reading through Delta costs on top of reading the tables' files with DuckDB alone. */
final class TpchQueries implements Comparison {
  private static final String DUCKDB = "DuckDB on the same files";

  interface Engine {
    List<? extends Collection<?>> rows(String query) throws SQLException;
  }

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    TpchFolder tpch = bench.tpch();
    List<String> queries = queries();
    for (String table : TpchFolder.tables()) {
      scratch.write("FROM " + scan(tpch.data(table)), Mode.OVERWRITE, table);
      scratch.execute("CREATE VIEW " + table + " AS FROM " + scan(tpch.data(table)));
    }
    List<List<String>> expected = answers(scratch, queries);
    for (String table : TpchFolder.tables()) {
      scratch.execute(
          "CREATE OR REPLACE VIEW " + table + " AS FROM " + scan(scratch.tableFolder(table)));
    }
    Engine tealrun = tealrun(scratch);
    List<Contender> contenders =
        List.of(
            new Contender(TEALRUN, run -> answer(tealrun, queries, expected)),
            new Contender(DUCKDB, run -> answer(scratch::rows, queries, expected)));
    var rows =
        new Row.Maker(
            "22 TPC-H queries, " + bench.scale(1),
            Rounds.measure(contenders, 1, bench.options().rounds));
    return List.of(rows.beside(TEALRUN, DUCKDB));
  }

  static List<String> queries() throws Exception {
    List<String> queries = new ArrayList<>();
    for (TpchQuery query : TpchQuery.all()) {
      queries.add(query.sql());
    }
    return queries;
  }

  /** What the bare DuckDB answers. */
  static List<List<String>> answers(Scratch scratch, List<String> queries) throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    for (String query : queries) {
      answers.add(sorted(scratch.rows(query)));
    }
    return answers;
  }

  static Engine tealrun(Scratch scratch) {
    return query -> scratch.tealrun().sql(query).maps().stream().map(Map::values).toList();
  }

  static double answer(Engine engine, List<String> queries, List<List<String>> expected)
      throws Exception {
    List<List<? extends Collection<?>>> answers = new ArrayList<>();
    double seconds =
        time(
            () -> {
              for (String query : queries) {
                answers.add(engine.rows(query));
              }
            });
    for (int query = 0; query < queries.size(); query++) {
      require(expected.get(query), sorted(answers.get(query)));
    }
    return seconds;
  }

  private static List<String> sorted(List<? extends Collection<?>> rows) {
    return rows.stream().map(row -> Arrays.toString(row.toArray())).sorted().toList();
  }
}
