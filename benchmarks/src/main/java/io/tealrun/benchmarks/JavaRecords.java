package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;

/** Rows from Java records into DuckDB, and out again. */
final class JavaRecords implements Comparison {
  private static final String APPENDER = "DuckDB's appender";
  private static final String JDBC = "plain JDBC";
  private static final String DRIVER = "tealrun's JDBC driver";
  private static final int WARM_UPS = 2;
  private static final String LINES =
      "SELECT l_orderkey AS orderKey, l_linenumber AS number, l_extendedprice AS price, l_shipdate AS shipped, l_shipmode AS mode, l_comment AS comment FROM ";

  record Line(
      long orderKey,
      int number,
      BigDecimal price,
      LocalDate shipped,
      String mode,
      String comment) {}

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    int million = (int) (1_000_000 * bench.options().scale);
    int rounds = bench.options().rounds;
    scratch.write(
        LINES + scan(bench.tpch().data("lineitem")) + " LIMIT " + 2 * million,
        Mode.OVERWRITE,
        "lines");
    String files = "FROM " + scan(scratch.tableFolder("lines"));
    long expected = streamWithJdbc(files);
    Map<String, Timing> streams =
        Rounds.measure(
            List.of(
                new Contender(TEALRUN, run -> time(() -> require(expected, stream(scratch)))),
                new Contender(JDBC, run -> time(() -> require(expected, streamWithJdbc(files)))),
                new Contender(
                    DRIVER,
                    run ->
                        time(
                            () ->
                                require(
                                    expected,
                                    streamWithJdbc(
                                        scratch.tealrun().dataSource().getConnection(),
                                        "FROM lines"))))),
            WARM_UPS,
            rounds);

    List<Line> lines = scratch.tealrun().sql("FROM lines LIMIT " + million).list(Line.class);
    Map<String, Timing> registers =
        Rounds.measure(
            List.of(
                new Contender(TEALRUN, run -> register(scratch.tealrun(), lines)),
                new Contender(APPENDER, run -> append(scratch, lines))),
            WARM_UPS,
            rounds);
    return List.of(
        new Row.Maker(String.format(Locale.ROOT, "Register %,d records", million), registers)
            .beside(TEALRUN, APPENDER),
        new Row.Maker(String.format(Locale.ROOT, "Stream %,d records", 2 * million), streams)
            .faster(TEALRUN, JDBC),
        new Row.Maker(String.format(Locale.ROOT, "Stream %,d records", 2 * million), streams)
            .beside(DRIVER, JDBC));
  }

  private static long stream(Scratch scratch) {
    try (Stream<Line> lines = scratch.tealrun().sql("FROM lines").stream(Line.class)) {
      return lines.mapToLong(JavaRecords::digest).sum();
    }
  }

  private static long streamWithJdbc(String query) throws SQLException {
    return streamWithJdbc(
        DriverManager.getConnection("jdbc:duckdb:;jdbc_stream_results=true"), query);
  }

  private static long streamWithJdbc(Connection connection, String query) throws SQLException {
    long sum = 0;
    try (connection;
        java.sql.Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      while (row.next()) {
        sum +=
            digest(
                new Line(
                    row.getLong(1),
                    row.getInt(2),
                    row.getBigDecimal(3),
                    row.getObject(4, LocalDate.class),
                    row.getString(5),
                    row.getString(6)));
      }
    }
    return sum;
  }

  /** Looks at every value, at less cost than making it. */
  private static long digest(Line line) {
    return line.orderKey() * line.number()
        + line.price().hashCode()
        + line.shipped().hashCode()
        + line.mode().length()
        + line.comment().length();
  }

  private static double register(Tealrun con, List<Line> lines) throws Exception {
    double seconds = time(() -> con.register("given", lines));
    require(
        0L,
        con.sql(
                "SELECT count(*) FROM (FROM lines LIMIT ?) ANTI JOIN given USING (orderKey, number, price, shipped, mode, comment)",
                lines.size())
            .value(long.class));
    return seconds;
  }

  private static double append(Scratch scratch, List<Line> lines) throws Exception {
    double seconds =
        time(
            () -> {
              scratch.execute(
                  "CREATE OR REPLACE TABLE given (orderKey BIGINT, number INTEGER, price DECIMAL(38, 2), shipped DATE, mode VARCHAR, comment VARCHAR)");
              try (DuckDBAppender rows = scratch.appender("given")) {
                for (Line line : lines) {
                  rows.beginRow()
                      .append(line.orderKey())
                      .append(line.number())
                      .append(line.price())
                      .append(line.shipped())
                      .append(line.mode())
                      .append(line.comment())
                      .endRow();
                }
              }
            });
    require((long) lines.size(), scratch.checksum("given").rowCount());
    return seconds;
  }
}
