package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import java.util.List;
import java.util.stream.LongStream;

/** Pruning by the log beside pruning by Parquet footers. */
final class OnePartition implements Comparison {
  private static final String DUCKDB = "DuckDB opening every footer";
  private static final int FILES = 2000;
  private static final int ROWS_IN_A_FILE = 100;
  private static final int QUERIES_IN_A_ROUND = 10;

  private interface Sum {
    Object of(int partition) throws Exception;
  }

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    // Files do not hold the partition column, so DuckDB filters on a copy of it.
    scratch
        .tealrun()
        .sql(
            "SELECT id, id // %d AS part, part AS part_copy FROM range(%d) AS r(id)"
                .formatted(ROWS_IN_A_FILE, FILES * ROWS_IN_A_FILE))
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("part")
        .saveAsTable("wide");
    String files = string(scratch.tableFolder("wide") + "/part=*/*.parquet");
    require((long) FILES, scratch.rows("SELECT count(*) FROM glob(" + files + ")").get(0).get(0));
    String footers =
        "SELECT sum(id)::BIGINT FROM read_parquet("
            + files
            + ", hive_partitioning = false) WHERE part_copy = ";
    List<Contender> contenders =
        List.of(
            contender(
                TEALRUN,
                part ->
                    scratch
                        .tealrun()
                        .sql("SELECT sum(id) FROM wide WHERE part = " + part)
                        .value(long.class)),
            contender(DUCKDB, part -> scratch.rows(footers + part).get(0).get(0)));
    var rows =
        new Row.Maker(
            "One partition of a 2,000-file table, warm",
            Rounds.measure(
                contenders, QUERIES_IN_A_ROUND, QUERIES_IN_A_ROUND * bench.options().rounds));
    return List.of(rows.faster(TEALRUN, DUCKDB));
  }

  private static Contender contender(String name, Sum sum) {
    return new Contender(
        name,
        run -> {
          int partition = run * 37 % FILES;
          long first = (long) partition * ROWS_IN_A_FILE;
          long expected = LongStream.range(first, first + ROWS_IN_A_FILE).sum();
          return time(() -> require(expected, sum.of(partition)));
        });
  }
}
