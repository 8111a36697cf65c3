package io.tealrun.benchmarks;

import io.tealrun.Mode;
import io.tealrun.Task;
import java.util.List;

/**
 * Takes a day's new rows through {@code changes}, from a source and from one ten times as large.
 */
final class DailyChanges implements Comparison {
  private static final String SMALL = "the source";
  private static final String LARGE = "one ten times as large";
  private static final String LARGE_DAY = "ten times the source and the day";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    String lineitem = Scratch.scan(bench.tpch().data("lineitem"));
    // The larger source is all of lineitem.
    scratch.write("FROM " + lineitem + " WHERE l_orderkey % 10 = 1", Mode.OVERWRITE, "small");
    scratch.write("FROM " + lineitem, Mode.OVERWRITE, "large");
    scratch.write("FROM " + lineitem, Mode.OVERWRITE, "busy");
    long day = scratch.tealrun().sql("SELECT count(*) // 1000 FROM small").value(Long.class);
    List<Contender> contenders =
        List.of(
            load(SMALL, scratch, "small", lineitem, day),
            load(LARGE, scratch, "large", lineitem, day),
            load(LARGE_DAY, scratch, "busy", lineitem, 10 * day));
    var rows =
        new Row.Maker(
            "Load a day's 0.1% through changes, " + bench.scale(1),
            Rounds.measure(contenders, 10, 5 * bench.options().rounds));
    return List.of(rows.beside(LARGE, SMALL), rows.beside(LARGE_DAY, SMALL));
  }

  private static Contender load(
      String name, Scratch scratch, String source, String lineitem, long rows) {
    List<Task> tasks =
        List.of(
            Task.sql(source + "_copy", Mode.APPEND)
                .query(
                    "SELECT * EXCLUDE (_change_type, _commit_version, _commit_timestamp) FROM changes('"
                        + source
                        + "')"));
    scratch.tealrun().run(tasks).orThrow();
    return new Contender(
        name,
        run -> {
          scratch.write(
              "FROM %s LIMIT %s OFFSET %s".formatted(lineitem, rows, run * rows),
              Mode.APPEND,
              source);
          double seconds =
              Contender.time(
                  () ->
                      Contender.require(
                          rows,
                          scratch.tealrun().run(tasks).orThrow().tasks().get(0).rowsWritten()));
          String count = "SELECT count(*) FROM " + source;
          Contender.require(
              scratch.tealrun().sql(count).value(Long.class),
              scratch.tealrun().sql(count + "_copy").value(Long.class));
          return seconds;
        });
  }
}
