package io.tealrun.internal.jdbc;

import io.tealrun.Rows;
import io.tealrun.internal.duckdb.DuckRows;
import io.tealrun.internal.duckdb.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a {@link ResultSet} that move and close it, and the getters that DuckDB's own gets
 * wrong. That gives the other values, and is what it unwraps to.
 */
final class JdbcResultSet {
  private final DuckRows rows;
  private final long maxRows;
  private final @Nullable JdbcStatement statement;
  private final ResultSet values;
  private final ResultSetMetaData metaData;
  private final boolean[] holdsInstants;
  private final ResultSet proxy;
  private long row;
  private boolean ended;
  private volatile boolean closed;

  /** It closes the rows. A {@code maxRows} of zero is no limit. */
  JdbcResultSet(JdbcTarget target, Rows given, long maxRows, @Nullable JdbcStatement statement)
      throws SQLException {
    this.rows =
        given instanceof DuckRows streamed
            ? streamed
            : (DuckRows) target.open(LiteralRows.query(given));
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.statement = statement;
    this.values = rows.resultSet().orElseThrow();
    this.metaData = values.getMetaData();
    this.holdsInstants = new boolean[metaData.getColumnCount()];
    for (int i = 0; i < holdsInstants.length; i++) {
      holdsInstants[i] = metaData.getColumnType(i + 1) == Types.TIMESTAMP_WITH_TIMEZONE;
    }
    this.proxy = Forwarding.proxy(ResultSet.class, this, values);
  }

  ResultSet proxy() {
    return proxy;
  }

  void cancel() {
    rows.cancel();
  }

  void release() {
    closed = true;
    rows.close();
  }

  public boolean next() throws SQLException {
    if (closed) {
      throw new SQLException("The result set is closed.", "24000");
    } else if (!ended && row < maxRows && rows.next()) {
      row++;
      return true;
    }
    ended = true;
    rows.close();
    return false;
  }

  public int getRow() {
    return ended ? 0 : JdbcStatement.narrowed(row);
  }

  public boolean isAfterLast() {
    return ended && row > 0;
  }

  public ResultSetMetaData getMetaData() {
    return metaData;
  }

  public java.sql.@Nullable Statement getStatement() {
    return statement == null ? null : statement.proxy();
  }

  public boolean isClosed() {
    return closed;
  }

  public void close() {
    if (!closed) {
      release();
      Optional.ofNullable(statement).ifPresent(JdbcStatement::resultsClosed);
    }
  }

  /**
   * A finite TIMESTAMPTZ in the JVM's zone, and null for any other value. DuckDB's getters go by
   * way of a wall clock, which loses the first of two hours that share one.
   */
  private @Nullable OffsetDateTime instant(int column) throws SQLException {
    // Its getter checks the row and the column, and sets wasNull.
    return column >= 1
            && column <= holdsInstants.length
            && holdsInstants[column - 1]
            && values.getObject(column) != null
            && rows.get(column - 1) instanceof OffsetDateTime time
            && JavaValues.infinity(time) == null
        ? time.atZoneSameInstant(ZoneId.systemDefault()).toOffsetDateTime()
        : null;
  }

  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null ? values.getTimestamp(column) : Timestamp.from(time.toInstant());
  }

  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(values.findColumn(label));
  }

  /** An instant is the same in every zone. */
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null ? values.getTimestamp(column, calendar) : Timestamp.from(time.toInstant());
  }

  public @Nullable Timestamp getTimestamp(String label, @Nullable Calendar calendar)
      throws SQLException {
    return getTimestamp(values.findColumn(label), calendar);
  }

  public @Nullable String getString(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null ? values.getString(column) : time.toString();
  }

  public @Nullable String getString(String label) throws SQLException {
    return getString(values.findColumn(label));
  }

  public @Nullable Object getObject(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null ? values.getObject(column) : time;
  }

  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(values.findColumn(label));
  }

  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    OffsetDateTime time = instant(column);
    if (time != null && type == OffsetDateTime.class) {
      return type.cast(time);
    } else if (time != null && type == Instant.class) {
      return type.cast(time.toInstant());
    } else if (time != null && type == Timestamp.class) {
      return type.cast(Timestamp.from(time.toInstant()));
    }
    return values.getObject(column, type);
  }

  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(values.findColumn(label), type);
  }

  /** DuckDB's getters would keep the low bits of a number that is too large. */
  private void checkFits(int column, int bits) throws SQLException {
    if (values.getObject(column) instanceof Number number && bitLength(number) >= bits) {
      throw new SQLDataException(
          "Column %s holds %s, which does not fit in %s bits. Read it as a wider type."
              .formatted(metaData.getColumnLabel(column), number, bits),
          "22003");
    }
  }

  /** That of its whole part, without the sign. */
  private static int bitLength(Number number) {
    if (number instanceof BigInteger whole) {
      return whole.bitLength();
    } else if (number instanceof BigDecimal exact) {
      return exact.toBigInteger().bitLength();
    } else if (number instanceof Double || number instanceof Float) {
      return Double.isFinite(number.doubleValue())
          ? bitLength(new BigDecimal(number.doubleValue()))
          : Integer.MAX_VALUE;
    }
    long whole = number.longValue();
    return Long.SIZE - Long.numberOfLeadingZeros(whole < 0 ? ~whole : whole);
  }

  public byte getByte(int column) throws SQLException {
    checkFits(column, Byte.SIZE);
    return values.getByte(column);
  }

  public byte getByte(String label) throws SQLException {
    return getByte(values.findColumn(label));
  }

  public short getShort(int column) throws SQLException {
    checkFits(column, Short.SIZE);
    return values.getShort(column);
  }

  public short getShort(String label) throws SQLException {
    return getShort(values.findColumn(label));
  }

  public int getInt(int column) throws SQLException {
    checkFits(column, Integer.SIZE);
    return values.getInt(column);
  }

  public int getInt(String label) throws SQLException {
    return getInt(values.findColumn(label));
  }

  public long getLong(int column) throws SQLException {
    checkFits(column, Long.SIZE);
    return values.getLong(column);
  }

  public long getLong(String label) throws SQLException {
    return getLong(values.findColumn(label));
  }
}
