package io.tealrun.benchmarks;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.internal.write.ParquetLayout;
import io.tealrun.tpch.TpchFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** What a Delta overwrite costs on top of writing the same Parquet with DuckDB alone. */
final class OverwriteLineitem implements Comparison {
  /** Covers every value of every row, in any row order. */
  private static final String CHECKSUM =
      "SELECT count(*) || ' rows, hash ' || sum(hash(*COLUMNS(*))) FROM ";

  @Override
  public String title() {
    return "Overwrite lineitem";
  }

  @Override
  public List<Contender> contenders(TpchFolder tpch, Scratch scratch) throws SQLException {
    Statement duckdb = scratch.duckdb();
    String expected = checksum(duckdb, tpch.data("lineitem"));
    return List.of(
        bareCopy(duckdb, tpch, scratch.folder(), expected),
        sqlTask(scratch.tealrun(), tpch, expected));
  }

  private static Contender bareCopy(
      Statement duckdb, TpchFolder tpch, Path folder, String expected) {
    AtomicInteger copies = new AtomicInteger();
    return new Contender(
        "DuckDB COPY",
        () ->
            duckdb.execute(
                "COPY (FROM %s) TO %s (%s)"
                    .formatted(
                        scan(tpch.data("lineitem")),
                        string(folder.resolve("copy" + copies.incrementAndGet()).toString()),
                        ParquetLayout.COPY_OPTIONS)),
        () -> require(expected, checksum(duckdb, folder.resolve("copy" + copies.get()))));
  }

  private static Contender sqlTask(Tealrun con, TpchFolder tpch, String expected) {
    Pipeline pipeline =
        Pipeline.of(List.of(Task.sql("lineitem", Mode.OVERWRITE))).baseFolder(tpch.path());
    List<Long> versions = new ArrayList<>();
    return new Contender(
        "tealrun",
        () -> versions.add(con.run(pipeline).orThrow().tasks().get(0).version().orElseThrow()),
        () -> {
          require(LongStream.range(0, versions.size()).boxed().toList(), versions);
          require(expected, con.sql(CHECKSUM + "lineitem").value(String.class));
        });
  }

  private static String checksum(Statement duckdb, Path parquet) throws SQLException {
    try (ResultSet result = duckdb.executeQuery(CHECKSUM + scan(parquet))) {
      result.next();
      return result.getString(1);
    }
  }

  private static String scan(Path fileOrFolder) {
    String files = fileOrFolder + (Files.isDirectory(fileOrFolder) ? "/*.parquet" : "");
    return "read_parquet(" + string(files) + ")";
  }

  private static void require(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(
          "Wrong result: expected " + expected + ", but found " + actual);
    }
  }
}
