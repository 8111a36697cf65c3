package io.tealrun.internal.jdbc;

import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.RecentSql;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a {@link PreparedStatement}. Nothing is prepared in DuckDB, since a table's files
 * are chosen by the values.
 */
final class JdbcPreparedStatement extends JdbcStatement {
  private final String sql;
  private final int placeholders;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();
  private final List<List<@Nullable Object>> entries = new ArrayList<>();

  JdbcPreparedStatement(JdbcConnection connection, String sql) {
    super(connection, PreparedStatement.class);
    this.sql = sql;
    this.placeholders = Parameters.countPlaceholders(RecentSql.statementsOf(sql));
  }

  private List<@Nullable Object> arguments() throws SQLException {
    List<@Nullable Object> arguments = new ArrayList<>();
    for (int index = 1; index <= placeholders; index++) {
      if (!values.containsKey(index)) {
        throw new SQLException("Parameter " + index + " has no value.", "07001");
      }
      arguments.add(values.get(index));
    }
    return arguments;
  }

  public boolean execute() throws SQLException {
    return run(script(sql, arguments()));
  }

  public ResultSet executeQuery() throws SQLException {
    return runQuery(script(sql, arguments()));
  }

  public long executeLargeUpdate() throws SQLException {
    return runUpdate(script(sql, arguments()));
  }

  public int executeUpdate() throws SQLException {
    return narrowed(executeLargeUpdate());
  }

  public void addBatch() throws SQLException {
    entries.add(arguments());
  }

  @Override
  public void addBatch(String other) throws SQLException {
    throw new SQLException("A prepared statement takes no other SQL.");
  }

  @Override
  public void clearBatch() {
    entries.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    try {
      return entries.size() > 1 && connection.target().writes(script(sql, entries.get(0)))
          ? runAsOne()
          : runEach(entries.stream().map(entry -> script(sql, entry)).toList());
    } finally {
      clearBatch();
    }
  }

  private long[] runAsOne() throws SQLException {
    var batch = new Batch(connection.target(), sql, entries);
    try {
      return SqlExceptions.translating(() -> start(() -> batch.run(this::update)));
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
  }

  /** The columns are not known until there are values. */
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet open = getResultSet();
    return open == null ? null : open.getMetaData();
  }

  public void clearParameters() {
    values.clear();
  }

  public void setObject(int index, @Nullable Object value) throws SQLException {
    if (index < 1 || index > placeholders) {
      throw new SQLException(
          "There is no parameter %s. The statement has %s.".formatted(index, placeholders),
          "07009");
    }
    values.put(index, ParameterValues.of(value));
  }

  public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
    setObject(index, ParameterValues.as(sqlType, value));
  }

  public void setObject(int index, @Nullable Object value, int sqlType, int scale)
      throws SQLException {
    setObject(index, value, sqlType);
  }

  public void setNull(int index, int sqlType) throws SQLException {
    setObject(index, null);
  }

  public void setNull(int index, int sqlType, String typeName) throws SQLException {
    setObject(index, null);
  }

  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  public void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  public void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  public void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  public void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, ParameterValues.inZoneOf(calendar, value));
  }

  public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, ParameterValues.inZoneOf(calendar, value));
  }

  /** An instant is the same in every zone. */
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(index, value);
  }
}
