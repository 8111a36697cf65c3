package io.tealrun.internal.jdbc;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Locale;

/**
 * The getters of a {@link ResultSet} for numbers and booleans, in place of those of DuckDB's driver
 * that would change a value.
 */
abstract sealed class NumberGetters permits TimeGetters {
  final ResultSet values;
  final ResultSetMetaData metaData;

  /** How many bits each column's integers have; the most that there are for any other type. */
  private final int[] integerBits;

  NumberGetters(ResultSet values) throws SQLException {
    this.values = values;
    this.metaData = values.getMetaData();
    this.integerBits = new int[metaData.getColumnCount()];
    for (int i = 0; i < integerBits.length; i++) {
      integerBits[i] =
          switch (metaData.getColumnTypeName(i + 1)) {
            case "TINYINT" -> Byte.SIZE;
            case "SMALLINT" -> Short.SIZE;
            case "INTEGER" -> Integer.SIZE;
            // DuckDB's getLong gives a timestamp's microseconds.
            case "BIGINT", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> Long.SIZE;
            default -> Integer.MAX_VALUE;
          };
    }
  }

  /** DuckDB's getter takes 2 and the text 1 for false, as it does all that it cannot read. */
  public boolean getBoolean(int column) throws SQLException {
    Object value = values.getObject(column);
    if (value == null || value instanceof Boolean) {
      return Boolean.TRUE.equals(value);
    } else if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default ->
          throw new SQLDataException(
              "Column %s holds a value that is neither true nor false."
                  .formatted(metaData.getColumnLabel(column)),
              "22018");
    };
  }

  public boolean getBoolean(String label) throws SQLException {
    return getBoolean(values.findColumn(label));
  }

  /** JDBC reads NULL as zero, and DuckDB's getter as NaN. */
  public double getDouble(int column) throws SQLException {
    double value = values.getDouble(column);
    return values.wasNull() ? 0 : value;
  }

  public double getDouble(String label) throws SQLException {
    return getDouble(values.findColumn(label));
  }

  public float getFloat(int column) throws SQLException {
    float value = values.getFloat(column);
    if (Float.isInfinite(value) && Double.isFinite(values.getDouble(column))) {
      throw tooLarge(column, "a float");
    }
    return values.wasNull() ? 0 : value;
  }

  public float getFloat(String label) throws SQLException {
    return getFloat(values.findColumn(label));
  }

  private boolean surelyFits(int column, int bits) {
    return column >= 1 && column <= integerBits.length && integerBits[column - 1] <= bits;
  }

  /**
   * DuckDB's getters would drop a fraction, keep the low bits of a number that is too large, and
   * throw no SQLException for text.
   */
  private long wholeNumber(int column, int bits) throws SQLException {
    Object value = values.getObject(column);
    if (value == null || value instanceof Boolean) {
      return Boolean.TRUE.equals(value) ? 1 : 0;
    } else if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      throw tooLarge(column, bits + " bits");
    }
    BigDecimal exact =
        value instanceof Double || value instanceof Float
            ? new BigDecimal(((Number) value).doubleValue())
            : parse(column, value);
    if (exact.stripTrailingZeros().scale() > 0) {
      throw outOfRange(
          column,
          "is not a whole number. Read it with getBigDecimal or getDouble, or round it in the query");
    } else if (exact.abs().doubleValue() > 0x1p64 || exact.toBigInteger().bitLength() >= bits) {
      throw tooLarge(column, bits + " bits");
    }
    return exact.longValueExact();
  }

  private BigDecimal parse(int column, Object value) throws SQLException {
    try {
      return new BigDecimal(value.toString().strip());
    } catch (NumberFormatException e) {
      throw new SQLDataException(
          "Column %s holds a value that is not a number."
              .formatted(metaData.getColumnLabel(column)),
          "22018");
    }
  }

  private SQLException tooLarge(int column, String room) throws SQLException {
    return outOfRange(column, "does not fit in " + room + ". Read it as a wider type");
  }

  private SQLException outOfRange(int column, String problem) throws SQLException {
    return new SQLDataException(
        "Column %s holds %s, which %s."
            .formatted(metaData.getColumnLabel(column), values.getObject(column), problem),
        "22003");
  }

  public byte getByte(int column) throws SQLException {
    return surelyFits(column, Byte.SIZE)
        ? values.getByte(column)
        : (byte) wholeNumber(column, Byte.SIZE);
  }

  public byte getByte(String label) throws SQLException {
    return getByte(values.findColumn(label));
  }

  public short getShort(int column) throws SQLException {
    return surelyFits(column, Short.SIZE)
        ? values.getShort(column)
        : (short) wholeNumber(column, Short.SIZE);
  }

  public short getShort(String label) throws SQLException {
    return getShort(values.findColumn(label));
  }

  public int getInt(int column) throws SQLException {
    return surelyFits(column, Integer.SIZE)
        ? values.getInt(column)
        : (int) wholeNumber(column, Integer.SIZE);
  }

  public int getInt(String label) throws SQLException {
    return getInt(values.findColumn(label));
  }

  public long getLong(int column) throws SQLException {
    return surelyFits(column, Long.SIZE) ? values.getLong(column) : wholeNumber(column, Long.SIZE);
  }

  public long getLong(String label) throws SQLException {
    return getLong(values.findColumn(label));
  }
}
