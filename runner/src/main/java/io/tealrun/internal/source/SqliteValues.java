package io.tealrun.internal.source;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of SQLite, in which each value has a type of its own, and which the driver describes by
 * its first row. Values wait as text until all have been seen, and get the type that holds them.
 */
final class SqliteValues implements JdbcType {
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /** What the declared type promises. The driver says NUMERIC, too, where it knows nothing. */
  private enum Hint {
    INTEGER,
    REAL,
    DECIMAL,
    BOOLEAN,
    TEXT,
    BLOB,
    NONE
  }

  private enum Seen {
    INTEGER,
    REAL,
    TEXT,
    BLOB
  }

  private final Hint hint;
  private final int precision;
  private final int scale;
  private final Set<Seen> seen = EnumSet.noneOf(Seen.class);
  private final DecimalDigits digits = new DecimalDigits();
  private boolean fitDecimal = true;
  private boolean fitDouble = true;
  private boolean fitBoolean = true;

  private SqliteValues(Hint hint, int precision, int scale) {
    this.hint = hint;
    this.precision = precision;
    this.scale = scale;
  }

  static JdbcType of(ResultSetMetaData result, int index, ZoneId zone) throws SQLException {
    String name = result.getColumnTypeName(index).toUpperCase(Locale.ROOT);
    if (name.matches("DATE|DATETIME.*|TIMESTAMP.*")) {
      return new SqliteTimes(name.equals("DATE"), zone);
    }
    boolean stored = !result.getTableName(index).isEmpty();
    return new SqliteValues(hint(name, stored), result.getPrecision(index), result.getScale(index));
  }

  private static Hint hint(String name, boolean stored) {
    if (name.contains("INT")) {
      return Hint.INTEGER;
    } else if (name.matches(".*(CHAR|CLOB|TEXT).*")) {
      return Hint.TEXT;
    } else if (name.matches(".*(REAL|FLOA|DOUB).*")) {
      return Hint.REAL;
    }
    return switch (name) {
      case "DECIMAL", "NUMERIC" -> stored ? Hint.DECIMAL : Hint.NONE;
      case "BOOLEAN", "BOOL" -> Hint.BOOLEAN;
      case "BLOB" -> Hint.BLOB;
      default -> Hint.NONE;
    };
  }

  @Override
  public String staged() {
    return "VARCHAR";
  }

  @Override
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    Object value = row.getObject(index);
    if (value == null) {
      return null;
    }
    String text = spell(value);
    // The driver puts this character in place of bytes that it cannot decode.
    if (text.indexOf('\uFFFD') >= 0
        && !Arrays.equals(row.getBytes(index), text.getBytes(StandardCharsets.UTF_8))) {
      throw new UnloadableValueException("its text is not UTF-8", "BLOB");
    }
    boolean hasNumbers = seen.contains(Seen.INTEGER) || seen.contains(Seen.REAL);
    if (seen.contains(Seen.BLOB) && seen.size() > 1) {
      throw new UnloadableValueException("the column has both bytes and other values");
    } else if (seen.contains(Seen.TEXT)
        && hint != Hint.TEXT
        && (hasNumbers || hint == Hint.INTEGER || hint == Hint.REAL || isSizedDecimal())) {
      throw new UnloadableValueException("the column is for numbers or has some, and has text too");
    } else if (!fitDecimal && !fitDouble) {
      throw new UnloadableValueException(
          "neither a DOUBLE nor a DECIMAL holds all of the column's numbers");
    }
    return text;
  }

  private String spell(Object value) {
    if (value instanceof byte[] bytes) {
      seen.add(Seen.BLOB);
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Double real) {
      seen.add(Seen.REAL);
      fitBoolean = false;
      fitDecimal &=
          Double.isFinite(real) && digits.add(BigDecimal.valueOf(real).stripTrailingZeros());
      return fitDecimal ? BigDecimal.valueOf(real).toPlainString() : real.toString();
    } else if (value instanceof Number number) {
      long whole = number.longValue();
      seen.add(Seen.INTEGER);
      fitBoolean &= whole == 0 || whole == 1;
      fitDouble &= -EXACT_IN_DOUBLE <= whole && whole <= EXACT_IN_DOUBLE;
      fitDecimal &= digits.add(BigDecimal.valueOf(whole));
    } else if (hint == Hint.BOOLEAN && value.toString().matches("(?i)true|false")) {
      seen.add(Seen.INTEGER);
      return Boolean.parseBoolean(value.toString()) ? "1" : "0";
    } else {
      seen.add(Seen.TEXT);
    }
    return value.toString();
  }

  private boolean isSizedDecimal() {
    return hint == Hint.DECIMAL && precision > 0 && precision <= DecimalDigits.MAX;
  }

  @Override
  public String loaded() {
    if (seen.contains(Seen.BLOB) || (seen.isEmpty() && hint == Hint.BLOB)) {
      return "BLOB";
    } else if (seen.contains(Seen.TEXT)
        || hint == Hint.TEXT
        || (seen.isEmpty() && hint == Hint.NONE)) {
      return "VARCHAR";
    } else if (hint == Hint.BOOLEAN && fitBoolean) {
      return "BOOLEAN";
    } else if (hint == Hint.DECIMAL && fitDecimal) {
      return isSizedDecimal() && digits.scale() <= scale && digits.whole() <= precision - scale
          ? "DECIMAL(" + precision + "," + scale + ")"
          : digits.type(UnsizedDecimal.USUAL_SCALE);
    } else if (hint != Hint.REAL && !seen.contains(Seen.REAL)) {
      return "BIGINT";
    }
    return fitDouble ? "DOUBLE" : digits.type(UnsizedDecimal.USUAL_SCALE);
  }

  @Override
  public String convert(String column) {
    return loaded().equals("BLOB") ? "unhex(" + column + ")" : JdbcType.super.convert(column);
  }
}
