package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.ChangedRows;
import io.tealrun.Check;
import io.tealrun.Mode;
import io.tealrun.Tealrun;
import io.tealrun.WriteResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A small merge, and a small append to a large table that checks its keys, beside a plain one. */
final class SmallChanges implements Comparison {
  private static final String APPEND = "a small append";
  private static final String MERGE = "the merge";
  private static final String UNIQUE = "the checked append";

  /** Takes in two checkpoints. */
  private static final int WRITES = 20;

  private static final long FIRST_NEW_KEY = 10_000_000_000L;
  private static final Check KEYS = Check.unique("l_orderkey", "l_linenumber");

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Tealrun con = scratch.tealrun();
    String lineitem = "FROM " + scan(bench.tpch().data("lineitem"));
    con.sql(lineitem).write().mode(Mode.OVERWRITE).check(KEYS).saveAsTable("lineitem");
    con.sql("CREATE TEMP TABLE hundred AS " + lineitem + " LIMIT 100");
    scratch.write(SmallAppends.batches(0, 10), Mode.OVERWRITE, "small");

    Map<String, Timing> timings =
        Rounds.measure(
            List.of(
                new Contender(
                    APPEND,
                    run -> SmallAppends.append(scratch, "plain", run * WRITES, WRITES) / WRITES),
                new Contender(MERGE, run -> mean(run, write -> merge(con, write))),
                new Contender(UNIQUE, run -> mean(run, write -> append(con, write)))),
            2,
            bench.options().rounds);
    return List.of(
        new Row.Maker("Merge 10 rows into 1,000", timings).beside(MERGE, APPEND),
        new Row.Maker(
                "Append 100 new keys to lineitem with a unique check, " + bench.scale(1), timings)
            .beside(UNIQUE, APPEND));
  }

  private static double mean(int run, IntConsumer write) throws Exception {
    return time(() -> IntStream.range(run * WRITES, (run + 1) * WRITES).forEach(write)) / WRITES;
  }

  /** Each takes other rows, from all over the table. */
  private static void merge(Tealrun con, int write) {
    WriteResult result =
        con.sql(
                "SELECT 100 * range + %d AS id, concat('merged ', %d) AS label FROM range(10)"
                    .formatted(write % 100, write))
            .write()
            .mode(Mode.MERGE)
            .key("id")
            .saveAsTable("small");
    require(Optional.of(new ChangedRows(0, 10, 0)), result.changedRows());
  }

  private static void append(Tealrun con, int write) {
    WriteResult result =
        con.sql(
                "SELECT * REPLACE (l_orderkey + %d AS l_orderkey) FROM hundred"
                    .formatted(FIRST_NEW_KEY + 1_000L * write))
            .write()
            .mode(Mode.APPEND)
            .check(KEYS)
            .saveAsTable("lineitem");
    require(100L, result.rowsWritten());
  }
}
