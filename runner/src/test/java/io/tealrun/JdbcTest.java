package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class JdbcTest {
  private static final String ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000000)";

  @RegisterExtension final TestLake lake = new TestLake();

  private Connection jdbc;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    jdbc = lake.con().dataSource().getConnection();
    statement = jdbc.createStatement();
    statement.execute("CREATE TABLE t (id INT NOT NULL, name VARCHAR, price DECIMAL(10, 2))");
  }

  private static List<String> read(ResultSet rows, String... columns) throws SQLException {
    try (rows) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (String column : columns) {
          line.add(rows.getString(column));
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }

  private int[] batch(String sql, Object[]... entries) throws SQLException {
    try (PreparedStatement prepared = jdbc.prepareStatement(sql)) {
      for (Object[] entry : entries) {
        for (int i = 0; i < entry.length; i++) {
          prepared.setObject(i + 1, entry[i]);
        }
        prepared.addBatch();
      }
      return prepared.executeBatch();
    }
  }

  private static Object[] entry(Object... values) {
    return values;
  }

  private long version() {
    return lake.con().history("t").get(0).version();
  }

  @Test
  void writesCountTheirRowsAndQueriesReadThem() throws SQLException {
    assertThat(statement.executeUpdate("INSERT INTO t VALUES (1, 'a', 1.5), (2, NULL, 2)"))
        .isEqualTo(2);
    assertThat(statement.execute("UPDATE t SET name = 'b' WHERE id = 2")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);

    assertThat(read(statement.executeQuery("FROM t ORDER BY id"), "id", "name", "price"))
        .containsExactly("1|a|1.50", "2|b|2.00");
    statement.setMaxRows(1);
    assertThat(read(statement.executeQuery("FROM t ORDER BY id"), "id")).containsExactly("1");
  }

  @Test
  void aParameterStaysAValue() throws SQLException {
    try (PreparedStatement insert = jdbc.prepareStatement("INSERT INTO t VALUES (?, ?, ?) -- ?")) {
      insert.setInt(1, 1);
      insert.setString(2, "'); DROP TABLE t; --");
      assertThatThrownBy(insert::execute).hasMessage("Parameter 3 has no value.");
      insert.setNull(3, Types.DECIMAL);
      insert.execute();
    }
    assertThat(lake.rows("FROM t")).containsExactly("1|'); DROP TABLE t; --|NULL");
  }

  @Test
  void theWrongKindOfCallIsRefusedBeforeItWrites() {
    assertThatThrownBy(() -> statement.executeQuery("INSERT INTO t VALUES (1, 'a', 1)"))
        .hasMessageContaining("gives no rows");
    assertThatThrownBy(() -> statement.executeUpdate("INSERT INTO t VALUES (1, 'a', 1); FROM t"))
        .hasMessageContaining("is a query");
    assertThat(version()).isZero();
  }

  @Test
  void rowsThatAreHeldInJavaAreResultSetsToo() throws SQLException {
    statement.execute("INSERT INTO t VALUES (1, 'a', 1.5)");

    assertThat(
            read(
                statement.executeQuery(
                    "DELETE FROM t RETURNING price, {n: [name]} AS s, 'infinity'::DATE > today() AS b"),
                "price",
                "s",
                "b"))
        .containsExactly("1.50|{'n': [a]}|true");
    assertThat(read(statement.executeQuery("DELETE FROM t RETURNING id"), "id")).isEmpty();
    assertThat(read(statement.executeQuery("EXPLAIN FROM t"), "explain_key"))
        .contains("physical_plan");
    assertThat(read(statement.executeQuery("DESCRIBE HISTORY t"), "version"))
        .containsExactly("2", "1", "0");
  }

  @Test
  void eachKindOfBatchIsOneCommit() throws SQLException {
    assertThat(
            batch(
                "INSERT INTO t (id, name, price) VALUES (?, upper(?), ?)",
                entry(1, "a", new BigDecimal("1.5")),
                entry(2L, null, 2),
                entry(3, "c", null)))
        .containsExactly(1, 1, 1);
    batch("UPDATE t SET price = ?, name = ? WHERE id = ?", entry(7, null, 1), entry(8, null, 3));
    batch("DELETE FROM t WHERE id = ? OR id = 9", entry(2), entry(2), entry(4));

    assertThat(lake.rows("FROM t ORDER BY id")).containsExactly("1|NULL|7.00", "3|NULL|8.00");
    assertThat(version()).isEqualTo(3);
    assertThat(lake.rows("SHOW TABLES")).containsExactly("t");
  }

  @Test
  void aBadEntryLeavesOutTheWholeBatch() {
    for (Object[] bad : List.of(entry(null, 1), entry(2, new BigDecimal("1.239")))) {
      assertThatThrownBy(() -> batch("INSERT INTO t (id, price) VALUES (?, ?)", entry(1, 1), bad))
          .isInstanceOfSatisfying(
              BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).isEmpty());
    }
    assertThat(version()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET id = ? WHERE ID = ?",
        "UPDATE t SET price = ? WHERE id = 1 AND ? > 0",
        "INSERT INTO t (id, price) VALUES (? + (SELECT max(id) FROM t), ?)",
        "INSERT INTO t (id, price) SELECT 8, 8 UNION ALL VALUES (?, ?)",
        "INSERT INTO t (id, price) (VALUES (2, 1)) EXCEPT VALUES (?, ?)",
        "MERGE INTO t USING (VALUES (?, ?)) s(id, p) ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)"
      })
  void aBatchWhoseEntriesDependOnEachOtherIsRefused(String sql) throws SQLException {
    statement.execute("INSERT INTO t VALUES (1, 'a', 3)");

    assertThatThrownBy(() -> batch(sql, entry(2, 1), entry(3, 2)))
        .isInstanceOf(BatchUpdateException.class);
    assertThat(version()).isEqualTo(1);
  }

  @Test
  void aBatchOnATemporaryTableRunsInTurn() throws SQLException {
    statement.execute("CREATE TEMP TABLE counter AS SELECT 0 AS n");

    assertThat(batch("UPDATE counter SET n = n + ?", entry(1), entry(2))).containsExactly(1, 1);
    assertThat(lake.rows("FROM counter")).containsExactly("3");
  }

  @Test
  void anInstantSurvivesAnotherZone() throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    // The second of two times with this wall clock.
    Instant instant = Instant.parse("2024-10-27T01:30:00.000001Z");
    try (PreparedStatement create =
        jdbc.prepareStatement("CREATE TABLE times AS SELECT ? AS ts, ? AS day")) {
      create.setTimestamp(1, Timestamp.from(instant));
      create.setDate(2, java.sql.Date.valueOf("2024-03-01"));
      create.execute();
      try (ResultSet rows = statement.executeQuery("FROM times")) {
        rows.next();
        assertThat(rows.getTimestamp(1).toInstant()).isEqualTo(instant);
        assertThat(rows.getTimestamp("ts").toInstant()).isEqualTo(instant);
        assertThat(rows.getObject(1, OffsetDateTime.class).toInstant()).isEqualTo(instant);
        assertThat(rows.getDate(2).toLocalDate()).isEqualTo("2024-03-01");
      }
    } finally {
      TimeZone.setDefault(before);
    }
    assertThat(lake.rows("FROM times")).containsExactly("2024-10-27 01:30:00.000001+00|2024-03-01");
  }

  @Test
  void anErrorInALateRowIsNotTheEndOfTheRows() {
    assertThatThrownBy(
            () ->
                read(
                    statement.executeQuery(
                        "SELECT if(range < 900000, range, error('late')) AS n FROM range(1000000)"),
                    "n"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("late");
  }

  @Test
  void aStatementIsCancelledAndTheThreadGoesOn() throws Exception {
    statement.setQueryTimeout(1);
    assertThatThrownBy(
            () -> statement.execute("CREATE TABLE never AS SELECT (" + ENDLESS + ")::VARCHAR AS n"))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);

    var started = new CompletableFuture<Boolean>();
    lake.con()
        .function("started", Long.class, Boolean.class, n -> started.complete(true) || n >= 0);
    var cancelled =
        started.thenRunAsync(
            () -> {
              try {
                statement.cancel();
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
            });
    assertThatThrownBy(() -> read(statement.executeQuery(ENDLESS + " WHERE started(range)")))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    cancelled.get();

    ResultSet open = statement.executeQuery("FROM range(1000000000000)");
    open.next();
    statement.cancel();
    assertThatThrownBy(() -> read(open)).hasMessageContaining("cancelled");
    assertThat(read(statement.executeQuery("SHOW TABLES"), "name")).containsExactly("t");
  }

  @Test
  void transactionsAreRefused() {
    assertThatThrownBy(() -> jdbc.setAutoCommit(false))
        .isInstanceOf(SQLFeatureNotSupportedException.class)
        .hasMessageContaining("no transactions");
    assertThatThrownBy(jdbc::rollback).hasMessageContaining("no transactions");
    assertThatThrownBy(() -> statement.execute("BEGIN")).hasMessageContaining("no transactions");
  }

  @Test
  void aResultSetIsDuckDbsOwn() throws SQLException {
    try (ResultSet rows = statement.executeQuery("SELECT 7")) {
      rows.next();
      assertThat(rows.unwrap(DuckDBResultSet.class).getHugeint(1)).isEqualTo(7);
      assertThat(rows.getStatement().getConnection()).isSameAs(jdbc);
      assertThatThrownBy(() -> statement.execute("FROM absent"))
          .hasCauseInstanceOf(TableNotFoundException.class);
      assertThat(rows.isClosed()).isTrue();
    }
  }

  @Test
  void metadataListsTheLakehouse() throws SQLException {
    statement.execute("COMMENT ON TABLE t IS 'Things'; COMMENT ON COLUMN t.price IS 'Net'");
    statement.execute(
        "CREATE VIEW gold.a_b AS SELECT id FROM t; CREATE TABLE gold.axb AS SELECT now() AS ts");
    DatabaseMetaData meta = jdbc.getMetaData();

    assertThat(read(meta.getCatalogs(), "TABLE_CAT")).containsExactly("test");
    assertThat(read(meta.getSchemas(), "TABLE_SCHEM")).containsExactly("dbo", "gold");
    assertThat(
            read(
                meta.getTables(null, null, "%", null),
                "TABLE_SCHEM",
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .containsExactly("dbo|t|TABLE|Things", "gold|axb|TABLE|null", "gold|a_b|VIEW|null");
    assertThat(read(meta.getColumns("test", "GOLD", "a\\_b", null), "TABLE_NAME", "COLUMN_NAME"))
        .containsExactly("a_b|id");
    assertThat(read(meta.getTables("other", null, null, null), "TABLE_NAME")).isEmpty();
    assertThat(
            read(
                meta.getColumns(null, "dbo", "t", "%i%"),
                "COLUMN_NAME",
                "DATA_TYPE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "ORDINAL_POSITION",
                "REMARKS"))
        .containsExactly(
            "id|" + Types.INTEGER + "|0|NO|1|null", "price|" + Types.DECIMAL + "|2|YES|3|Net");
    assertThat(read(meta.getPrimaryKeys(null, "dbo", "t"), "COLUMN_NAME")).isEmpty();
    assertThat(read(meta.getImportedKeys(null, "dbo", "t"), "FKCOLUMN_NAME")).isEmpty();
    assertThat(read(meta.getTypeInfo(), "TYPE_NAME")).isNotEmpty();
  }

  @Test
  void aUrlConnectsWithSettings() throws SQLException {
    lake.overwrite("silver.t", "SELECT 5 AS id");
    String url = "jdbc:tealrun:" + lake.folder() + "/test";

    try (Connection own =
        DriverManager.getConnection(url + "?read_only=true&time_zone=Asia/Tokyo", "anyone", "")) {
      own.createStatement().execute("USE silver");
      assertThat(
              read(
                  own.createStatement()
                      .executeQuery("SELECT id, current_setting('TimeZone') AS zone FROM t"),
                  "id",
                  "zone"))
          .containsExactly("5|Asia/Tokyo");
      assertThatThrownBy(() -> own.createStatement().execute("DELETE FROM t"))
          .hasMessageContaining("read-only");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url + "?readonly=true"))
        .hasMessageContaining("Did you mean 'read_only'?");
    assertThatThrownBy(() -> jdbc.setSchema("silver")).hasMessageContaining("share their schema");
  }

  @Test
  void closingLeavesTheSharedConnectionOpen() throws SQLException {
    jdbc.setReadOnly(true);
    assertThatThrownBy(() -> statement.execute("DROP TABLE t")).hasMessageContaining("read-only");
    jdbc.close();

    assertThat(statement.isClosed()).isTrue();
    assertThatThrownBy(jdbc::createStatement).hasMessageContaining("closed");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2024-03-31 02:30:00.0", "1582-10-10 12:00:00.25", "0001-01-01 00:00:00.000001"})
  void aWallClockIsReadAsItIsStoredThoughTheJvmsZoneOrCalendarLacksIt(String text)
      throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    LocalDateTime stored = LocalDateTime.parse(text.replace(' ', 'T'));
    try (PreparedStatement query =
        jdbc.prepareStatement(
            "SELECT ts, ts::DATE AS day, NULL::DATE FROM (SELECT ?::TIMESTAMP AS ts)")) {
      query.setString(1, text);
      ResultSet rows = query.executeQuery();
      rows.next();

      assertThat(rows.getObject(3, LocalDate.class)).isNull();
      assertThat(rows.wasNull()).isTrue();
      assertThat(rows.getObject("ts", LocalDateTime.class)).isEqualTo(stored);
      assertThat(rows.getString("ts")).isEqualTo(text);
      assertThat(rows.getObject("day", LocalDate.class)).isEqualTo(stored.toLocalDate());
      assertThat(rows.wasNull()).isFalse();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-10-27T00:30:00Z", "1850-01-01T00:00:00Z", "1500-01-01T00:00:00.5Z"})
  void everyGetterGivesTheInstantThatWasSet(String text) throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    Instant instant = Instant.parse(text);
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    try (PreparedStatement query = jdbc.prepareStatement("SELECT ? AS ts, NULL::TIMESTAMPTZ")) {
      query.setTimestamp(1, Timestamp.from(instant), tokyo);
      ResultSet rows = query.executeQuery();
      rows.next();

      assertThat(rows.getTimestamp(2)).isNull();
      assertThat(rows.wasNull()).isTrue();
      assertThat(
              List.of(
                  rows.getTimestamp("ts").toInstant(),
                  rows.getTimestamp("ts", tokyo).toInstant(),
                  ((OffsetDateTime) rows.getObject("ts")).toInstant(),
                  rows.getObject("ts", OffsetDateTime.class).toInstant(),
                  rows.getObject("ts", Timestamp.class).toInstant(),
                  rows.getObject("ts", Instant.class),
                  OffsetDateTime.parse(rows.getString("ts")).toInstant()))
          .containsOnly(instant);
      assertThat(rows.wasNull()).isFalse();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void anIntegerGetterDropsNoFraction() throws SQLException {
    try (ResultSet rows =
        statement.executeQuery(
            "SELECT 2.70 AS price, -0.5::DOUBLE, 0.5::FLOAT, 20.00, 1e3, sum(7)")) {
      rows.next();

      assertThatThrownBy(() -> rows.getInt("price"))
          .hasMessageContaining("price holds 2.70, which is not a whole number")
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22003"));
      assertThatThrownBy(() -> rows.getLong(2)).hasMessageContaining("not a whole number");
      assertThatThrownBy(() -> rows.getShort(3)).hasMessageContaining("not a whole number");
      assertThatThrownBy(() -> rows.getByte(1)).hasMessageContaining("not a whole number");
      assertThat(List.of(rows.getInt(4), rows.getInt(5), rows.getInt(6)))
          .containsExactly(20, 1000, 7);
    }
  }

  @Test
  void noGetterGivesAnotherTimeThanIsStored() throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    try (ResultSet rows =
        statement.executeQuery(
            """
        SELECT TIMESTAMP '2024-03-31 02:30' AS skipped, DATE '1582-10-10' AS day, {t: skipped} AS nested,
          [TIMESTAMPTZ '2024-10-27 00:30:00Z', TIMESTAMPTZ '2024-10-27 01:30:00Z'] AS repeated,
          TIMESTAMP '2024-10-27 00:30' AS early, [{t: early}, NULL] AS ordinary""")) {
      rows.next();

      for (ThrowingCallable getter :
          List.<ThrowingCallable>of(
              () -> rows.getTimestamp("skipped"),
              () -> rows.getTimestamp("skipped", Calendar.getInstance()),
              () -> rows.getObject("skipped"),
              () -> rows.getObject("skipped", Timestamp.class),
              () -> rows.getDate("day"),
              () -> rows.getTimestamp("day"),
              () -> rows.getObject("nested"),
              () -> rows.getArray("repeated"))) {
        assertThatThrownBy(getter)
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22008"));
      }
      assertThat((Object) rows.getObject("nested", Map.class))
          .isEqualTo(Map.of("t", LocalDateTime.parse("2024-03-31T02:30")));
      assertThat((Object) rows.getObject("repeated", List.class))
          .isEqualTo(
              List.of(
                  OffsetDateTime.parse("2024-10-27T00:30Z"),
                  OffsetDateTime.parse("2024-10-27T01:30Z")));
      assertThat(rows.getTimestamp("early", utc).toInstant()).isEqualTo("2024-10-27T00:30:00Z");
      assertThat(rows.getTimestamp("skipped", utc).toInstant()).isEqualTo("2024-03-31T02:30:00Z");
      assertThat((Object[]) rows.getArray("ordinary").getArray()).hasSize(2);
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aNumberThatDoesNotFitItsGetterIsAnError() throws SQLException {
    try (ResultSet rows =
        statement.executeQuery(
            "SELECT 2147483648 AS n, -2147483648, 1::HUGEINT << 63, 1e19, NULL::BIGINT")) {
      rows.next();

      assertThatThrownBy(() -> rows.getInt("n")).hasMessageContaining("does not fit in 32 bits");
      assertThatThrownBy(() -> rows.getShort(2)).hasMessageContaining("does not fit");
      assertThatThrownBy(() -> rows.getLong(3)).hasMessageContaining("does not fit");
      assertThatThrownBy(() -> rows.getLong(4)).hasMessageContaining("does not fit");
      assertThat(rows.getLong(1)).isEqualTo(2147483648L);
      assertThat(rows.getInt(2)).isEqualTo(Integer.MIN_VALUE);
      assertThat(rows.getInt(5)).isZero();
      assertThat(rows.wasNull()).isTrue();
    }
  }

  @Test
  void aReturnedValueIsNotTakenForTheCount() throws SQLException {
    statement.execute("INSERT INTO t (id) VALUES (77), (78)");

    assertThat(statement.executeUpdate("UPDATE t SET name = 'a' RETURNING name")).isEqualTo(2);
    assertThat(statement.executeUpdate("DELETE FROM t WHERE id = 77 RETURNING id::BIGINT"))
        .isEqualTo(1);
    assertThat(statement.executeUpdate("CALL range(5, 7)")).isZero();
  }

  @Test
  void aCancelledBatchStopsEvenIfItsRunningEntryFinishes() throws SQLException {
    Thread caller = Thread.currentThread();
    Tealrun con = lake.connect(builder -> builder.threads(1));
    try (Statement batch = con.dataSource().getConnection().createStatement()) {
      con.function(
          "cancel",
          Integer.class,
          Integer.class,
          n -> {
            try {
              batch.cancel();
            } catch (SQLException e) {
              throw new AssertionError(e);
            }
            if (Thread.currentThread().equals(caller)) {
              Thread.interrupted();
            }
            return n;
          });
      batch.addBatch("INSERT INTO t (id) VALUES (cancel(1))");
      batch.addBatch("INSERT INTO t (id) VALUES (2)");

      assertThatThrownBy(batch::executeBatch)
          .isInstanceOfSatisfying(
              BatchUpdateException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    }
    assertThat(lake.rows("FROM t WHERE id = 2")).isEmpty();
  }

  @Test
  void aTimestampThatIsSetAsADateKeepsItsDay() throws SQLException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    try (PreparedStatement query = jdbc.prepareStatement("SELECT ?::DATE AS day")) {
      query.setObject(1, Timestamp.valueOf("2024-03-01 00:00:00"), Types.DATE);

      assertThat(read(query.executeQuery(), "day")).containsExactly("2024-03-01");
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aBatchCannotHideASubqueryInAMacro() throws SQLException {
    statement.execute("CREATE MACRO highest() AS (SELECT coalesce(max(id), 0) FROM t)");
    statement.execute("CREATE MACRO next_id() AS highest() + 1; CREATE MACRO twice(n) AS 2 * n");

    assertThatThrownBy(
            () -> batch("INSERT INTO t (id, name) VALUES (next_id(), ?)", entry("a"), entry("b")))
        .hasMessageContaining("cannot call highest");
    batch("INSERT INTO t (id) VALUES (twice(?))", entry(1), entry(2));
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("2", "4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1, ?, 2)",
        "INSERT INTO t (name, id) VALUES (concat('a', ?), 1)",
        "UPDATE t SET price = 1, name = ?",
        "DELETE FROM t WHERE name = ?::VARCHAR"
      })
  void aBatchDoesNotMakeTextOfWidenedNumbers(String sql) {
    assertThatThrownBy(
            () -> batch(sql, entry(new BigDecimal("1.5")), entry(new BigDecimal("1.25"))))
        .hasMessageContaining("Parameter 1 of the batch mixes numbers");
    assertThatThrownBy(() -> batch(sql, entry(1), entry(2.5)))
        .hasMessageContaining("Parameter 1 of the batch mixes numbers");
  }

  @Test
  void aBatchWidensNumbersThatKeepTheirValues() throws SQLException {
    var half = new BigDecimal("0.5");
    var quarter = new BigDecimal("0.25");
    String insert = "INSERT INTO t (price, name, id) VALUES (round(?, 2), ?, ?)";

    batch(insert, entry(half, half, 1), entry(quarter, half, 2L), entry(3, null, 3));
    batch(insert, entry(half, half, 4));
    batch("UPDATE t SET id = ? WHERE price = ?", entry(20, quarter), entry(30, 3));
    batch("DELETE FROM t WHERE price >= ? AND id = 0", entry(quarter), entry(3));

    assertThat(lake.rows("FROM t ORDER BY id"))
        .containsExactly("1|0.5|0.50", "4|0.5|0.50", "20|0.5|0.25", "30|NULL|3.00");
    assertThatThrownBy(() -> batch(insert, entry(0.1f, "a", 1), entry(0.2, "b", 2)))
        .hasMessageContaining("mixes floats");
  }

  @Test
  void booleansAndFloatingPointNumbersAreReadAsJdbcSays() throws SQLException {
    try (ResultSet rows =
        statement.executeQuery("SELECT 2, 0.5, '1', 0, 'f', 'maybe', NULL::DOUBLE, 1e300")) {
      rows.next();

      assertThat(List.of(rows.getBoolean(1), rows.getBoolean(2), rows.getBoolean(3)))
          .containsOnly(true);
      assertThat(List.of(rows.getBoolean(4), rows.getBoolean(5), rows.getBoolean(7)))
          .containsOnly(false);
      assertThatThrownBy(() -> rows.getBoolean(6)).hasMessageContaining("neither true nor false");
      assertThatThrownBy(() -> rows.getFloat(8)).hasMessageContaining("does not fit in a float");
      assertThat(rows.getFloat(7)).isZero();
      assertThat(rows.getDouble(7)).isZero();
      assertThat(rows.wasNull()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Asia/Tokyo", "America/Sao_Paulo"})
  void aDateOrTimeComesBackThroughTheCalendarThatSetIt(String zone) throws SQLException {
    Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(zone));
    Instant midnight = LocalDate.of(2024, 3, 1).atStartOfDay(ZoneId.of(zone)).toInstant();
    var day = new java.sql.Date(midnight.toEpochMilli());
    var time = new java.sql.Time(Duration.ofHours(10).plusMillis(250).toMillis());
    try (PreparedStatement query = jdbc.prepareStatement("SELECT ?, ?, ?, NULL::TIME")) {
      query.setDate(1, day, calendar);
      query.setTime(2, time, calendar);
      query.setObject(3, midnight.plusSeconds(60));
      ResultSet rows = query.executeQuery();
      rows.next();

      assertThat(rows.getDate(1, calendar)).isEqualTo(day);
      assertThat(rows.getTime(2, calendar)).isEqualTo(time);
      assertThat(rows.getDate(3, calendar)).isEqualTo(day);
      assertThat(rows.getTime(3, calendar)).hasTime(midnight.plusSeconds(60).toEpochMilli());
      assertThat(rows.getTime(4)).isNull();
    }
  }

  @Test
  void aWholeNumberIsReadFromABooleanOrFromText() throws SQLException {
    try (var jdbc = lake.con().dataSource().getConnection();
        var statement = jdbc.createStatement();
        var rows =
            statement.executeQuery(
                "SELECT true, '12', 'twelve', '1.5', '99999999999', make_timestamp(7)")) {
      assertThat(rows.next()).isTrue();

      assertThat(rows.getInt(1)).isEqualTo(1);
      assertThat(rows.getLong(2)).isEqualTo(12);
      assertThat(rows.getLong(6)).isEqualTo(7);
      for (int column : new int[] {3, 4, 5}) {
        assertThatThrownBy(() -> rows.getInt(column)).isInstanceOf(SQLDataException.class);
      }
    }
  }
}
