package io.tealrun.benchmarks;

import java.util.List;
import java.util.Locale;

/** What an append costs a table with a long history, beside a new table. */
final class LongHistory implements Comparison {
  /** Wide enough to hold checkpoints and a compaction. */
  private static final int WINDOW = 110;

  private static final String EARLY = "around the 50th";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Options options = bench.options();
    int before = Math.max(1, options.appends - WINDOW * options.rounds / 2);
    SmallAppends.append(scratch, "old", 0, before);
    String late = String.format(Locale.ROOT, "around the %,dth", options.appends);
    List<Contender> contenders =
        List.of(
            new Contender(
                EARLY, run -> SmallAppends.append(scratch, "young" + run, 0, WINDOW) / WINDOW),
            new Contender(
                late,
                run ->
                    SmallAppends.append(scratch, "old", before + run * WINDOW, WINDOW) / WINDOW));
    var rows =
        new Row.Maker(
            "One append, as the mean of " + WINDOW, Rounds.measure(contenders, 0, options.rounds));
    return List.of(rows.beside(late, EARLY));
  }
}
