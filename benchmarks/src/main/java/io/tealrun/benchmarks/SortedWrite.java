package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.ResultWriter;
import java.nio.file.Path;
import java.util.List;

/** Writes lineitem in the order of a column that it is not in. */
final class SortedWrite implements Comparison {
  private static final String COPY = "bare COPY";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    String source = scan(bench.tpch().data("lineitem"));
    Checksum expected = scratch.checksum(source);
    List<Contender> contenders =
        List.of(
            new Contender(
                TEALRUN,
                run -> {
                  ResultWriter writer =
                      scratch.tealrun().sql("FROM " + source).write().mode(Mode.OVERWRITE);
                  double seconds = time(() -> writer.sortBy("l_shipdate").saveAsTable("lineitem"));
                  scratch.requireTable("lineitem", run, expected);
                  return seconds;
                }),
            new Contender(
                COPY,
                run -> {
                  Path target = scratch.folder().resolve("copy" + run);
                  double seconds =
                      time(
                          () ->
                              scratch.copyInOrder(
                                  "FROM " + source + " ORDER BY l_shipdate", target));
                  require(expected, scratch.checksum(scan(target)));
                  return seconds;
                }));
    return List.of(
        new Row.Maker(
                "Overwrite lineitem sorted by ship date, " + bench.scale(1),
                Rounds.measure(contenders, 0, bench.options().rounds))
            .beside(TEALRUN, COPY));
  }
}
