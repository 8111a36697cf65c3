package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads lineitem from one CSV file, beside a DuckDB that trusts its guesses. */
final class LoadCsv implements Comparison {
  private static final String UNCHECKED = "DuckDB unchecked";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    try (var small = new Scratch(scratch.folder())) {
      timings(small, bench.smallTpch().data("lineitem"), 2);
    }
    var rows =
        new Row.Maker(
            "Load lineitem from CSV, " + bench.scale(1),
            timings(scratch, bench.tpch().data("lineitem"), bench.options().rounds));
    return List.of(rows.beside(TEALRUN, UNCHECKED));
  }

  private static Map<String, Timing> timings(Scratch scratch, Path source, int rounds)
      throws Exception {
    String csv = string(scratch.folder().resolve("lineitem.csv").toString());
    scratch.execute("COPY (FROM " + scan(source) + ") TO " + csv);
    // DuckDB's guesses happen to be right for this file.
    Checksum expected = scratch.checksum(csv);
    var unchecked =
        new Contender(
            UNCHECKED,
            run -> {
              Path target = scratch.folder().resolve("copy" + run);
              double seconds = time(() -> scratch.copy("FROM " + csv, target));
              require(expected, scratch.checksum(scan(target)));
              return seconds;
            });
    var checked =
        new Contender(
            TEALRUN,
            run -> {
              double seconds = time(() -> scratch.write("FROM " + csv, Mode.OVERWRITE, "lineitem"));
              scratch.requireTable("lineitem", run, expected);
              return seconds;
            });
    return Rounds.measure(List.of(unchecked, checked), 0, rounds);
  }
}
