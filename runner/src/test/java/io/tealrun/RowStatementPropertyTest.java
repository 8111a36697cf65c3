package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random statements on random tables leave the rows that they leave in a table of DuckDB's own, and
 * their changes replay to those rows.
 */
class RowStatementPropertyTest {
  private static final int STATEMENTS = Integer.getInteger("tealrun.statements", 16);

  @RegisterExtension final TestLake lake = new TestLake();

  /** Each bit of a seed turns on one feature of the table. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tealrun.tables", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableHoldsWhatDuckDbsWould(int seed) throws SQLException {
    var statements = new RandomRowStatement(new Random(seed));
    String first = statements.rows();
    ResultWriter writer =
        lake.con()
            .sql(first)
            .write()
            .mode(Mode.OVERWRITE)
            .property("delta.enableDeletionVectors", String.valueOf((seed & 1) != 0))
            .property("delta.enableChangeDataFeed", String.valueOf((seed & 2) != 0))
            .property(
                "delta.columnMapping.mode",
                (seed & 4) == 0 ? "none" : seed % 3 == 1 ? "name" : "id")
            .property("delta.enableRowTracking", String.valueOf(seed % 3 == 0));
    ((seed & 8) != 0 ? writer.partitionBy("p") : writer).saveAsTable("t");

    long affected = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement model = connection.createStatement()) {
      model.execute("CREATE TABLE t (" + RandomRowStatement.COLUMNS + "); INSERT INTO t " + first);

      for (int i = 0; i < STATEMENTS; i++) {
        String sql = i % 5 == 0 ? "INSERT INTO t " + statements.rows() : statements.next();
        long expected = model.executeLargeUpdate(sql);
        affected += expected;
        Object count = lake.con().sql(sql).maps().get(0).get("Count");

        assertThat(lake.con().sql(ROWS).list(String.class)).as(sql).isEqualTo(rows(model));
        assertThat(count).as(sql).isEqualTo(expected);
      }
    }
    ChangeReplay replay = new ChangeReplay(lake.con(), "t", 0).assertGivesLatest();
    if ((seed & 2) == 0) {
      replay.assertNothingCarriedOver();
    } else {
      // As in Spark, change files also have the rows that an UPDATE set to what they were.
      replay.assertAtMost(affected);
    }
  }

  private static final String ROWS = "SELECT t::VARCHAR FROM t ORDER BY 1";

  private static List<String> rows(Statement model) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = model.executeQuery(ROWS)) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }
}
