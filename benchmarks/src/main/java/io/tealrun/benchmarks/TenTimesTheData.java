package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How time and memory grow with the data under a memory limit. */
final class TenTimesTheData implements Comparison {

  /** A table to write, with its source and the changes for each run. */
  private record Size(
      String name, String table, Path source, Checksum rows, List<Changes> changes) {}

  private double peakGb;

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Path lineitem = bench.tpch().data("lineitem");
    int rounds = bench.options().largeRounds;
    Size one = size(scratch, bench.scale(1), "one", lineitem, rounds);
    Size ten = size(scratch, bench.scale(10), "ten", tenCopies(scratch, lineitem), rounds);
    Path small = bench.smallTpch().data("lineitem");
    List<Row> rows = new ArrayList<>();
    for (Mode mode : List.of(Mode.OVERWRITE, Mode.MERGE)) {
      peakGb = 0;
      List<Contender> contenders =
          Stream.of(one, ten)
              .map(
                  size -> new Contender(size.name(), run -> write(scratch, size, mode, run, small)))
              .toList();
      String work =
          (mode == Mode.MERGE ? "Merge 1% of" : "Overwrite") + " lineitem, memory limit 2 GB";
      rows.add(
          new Row.Maker(work, Rounds.measure(contenders, 0, rounds))
              .beside(ten.name(), one.name()));
      rows.add(new Row(work, "peak resident memory " + Timing.digits(peakGb) + " GB", ""));
    }
    return rows;
  }

  private static Size size(Scratch scratch, String name, String table, Path source, int rounds)
      throws IOException, SQLException {
    return new Size(
        name,
        table,
        source,
        scratch.checksum(scan(source)),
        Changes.write(scratch, source, rounds));
  }

  private double write(Scratch scratch, Size size, Mode mode, int run, Path small)
      throws Exception {
    Changes changes = size.changes().get(run);
    List<Double> figures =
        Child.java(
            scratch.folder(),
            LimitedWriter.class,
            scratch.folder().toString(),
            size.table(),
            mode.name(),
            (mode == Mode.MERGE ? changes.file() : size.source()).toString(),
            small.toString());
    if (mode == Mode.MERGE) {
      scratch.requireTable(size.table(), changes.merged());
    } else {
      scratch.requireTable(size.table(), run, size.rows());
    }
    peakGb = Math.max(peakGb, figures.get(1) / 1e9);
    return figures.get(0);
  }

  /** Shifting the order keys of copies is far quicker than running the generator. */
  private static Path tenCopies(Scratch scratch, Path lineitem) throws IOException, SQLException {
    return scratch.tenCopies(
        lineitem,
        "l_orderkey + {copy} * (SELECT max(l_orderkey) FROM %s) AS l_orderkey"
            .formatted(scan(lineitem)));
  }
}
