package io.tealrun.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.Column;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Pattern;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of a chunk of a result, whose values are not nested. It is copied out of native
 * memory, so it stays safe to read if another thread closes the result.
 */
final class FlatVector {
  /** The types that it holds, with their numbers in DuckDB's C API. */
  private static final Map<String, Integer> TYPE_IDS =
      Map.ofEntries(
          Map.entry("BOOLEAN", 1),
          Map.entry("TINYINT", 2),
          Map.entry("SMALLINT", 3),
          Map.entry("INTEGER", 4),
          Map.entry("BIGINT", 5),
          Map.entry("FLOAT", 10),
          Map.entry("DOUBLE", 11),
          Map.entry("TIMESTAMP", 12),
          Map.entry("DATE", 13),
          Map.entry("HUGEINT", 16),
          Map.entry("VARCHAR", 17),
          Map.entry("DECIMAL", 19),
          Map.entry("TIMESTAMP WITH TIME ZONE", 31));

  private static final Pattern DIGITS = Pattern.compile("\\(\\d+,\\d+\\)$");

  /** A text takes 16 bytes: its length, and then itself if it is short or else its address. */
  private static final int TEXT_BYTES = 16;

  private static final int INLINE_BYTES = 12;
  private static final int WIDE_BYTES = 16;
  private static final int LOOK_BACK = 8;

  private final DuckDBColumnType type;
  private final JavaValues values;
  private final int width;
  private final int scale;
  private final ByteBuffer data;
  private final boolean[] nulls;

  /**
   * The values that {@link #data} does not hold as they are needed: long texts and wide numbers.
   */
  private final @Nullable Object[] apart;

  FlatVector(DuckDBReadableVector vector, JavaValues values) throws SQLException {
    int rows = (int) vector.rowCount();
    ByteBuffer source = Driver.data(vector);
    this.type = vector.getType();
    this.values = values;
    this.scale = type == DuckDBColumnType.DECIMAL ? scaleOf(vector) : 0;
    this.width = source.capacity() / rows;
    this.data = ByteBuffer.allocate(source.capacity()).order(ByteOrder.nativeOrder());
    source.get(0, data.array());
    this.nulls = new boolean[rows];
    this.apart = new Object[width == WIDE_BYTES ? rows : 0];
    for (int row = 0; row < rows; row++) {
      if (vector.isNull(row)) {
        nulls[row] = true;
      } else if (type == DuckDBColumnType.VARCHAR) {
        apart[row] = textLength(row) > INLINE_BYTES ? longText(source, row) : null;
      } else if (width == WIDE_BYTES) {
        apart[row] =
            type == DuckDBColumnType.DECIMAL ? vector.getBigDecimal(row) : vector.getHugeInt(row);
      }
    }
  }

  /** The statement's own may be out of date, and the driver tells a vector's only with a value. */
  private static int scaleOf(DuckDBReadableVector vector) {
    for (long row = 0; row < vector.rowCount(); row++) {
      if (!vector.isNull(row)) {
        return vector.getBigDecimal(row).scale();
      }
    }
    return 0;
  }

  /** The rows that have one text of a dictionary share its address, and a call for it is slow. */
  private @Nullable Object longText(ByteBuffer source, int row) throws SQLException {
    for (int earlier = row - 1; earlier >= Math.max(0, row - LOOK_BACK); earlier--) {
      if (address(earlier) == address(row)
          && !nulls[earlier]
          && textLength(earlier) == textLength(row)) {
        return apart[earlier];
      }
    }
    return Driver.text(source, row);
  }

  private long address(int row) {
    return data.getLong(row * TEXT_BYTES + Long.BYTES);
  }

  static boolean canHold(Column column) {
    return typeId(column) >= 0;
  }

  /** Negative if it cannot hold the column. */
  static int typeId(Column column) {
    return TYPE_IDS.getOrDefault(DIGITS.matcher(column.type()).replaceFirst(""), -1);
  }

  boolean isNull(int row) {
    return nulls[row];
  }

  @Nullable Object get(int row) {
    if (nulls[row]) {
      return null;
    }
    return switch (type) {
      case BOOLEAN -> data.get(row) != 0;
      case TINYINT -> data.get(row);
      case SMALLINT -> data.getShort(row * Short.BYTES);
      case INTEGER -> data.getInt(row * Integer.BYTES);
      case BIGINT -> data.getLong(row * Long.BYTES);
      case FLOAT -> data.getFloat(row * Float.BYTES);
      case DOUBLE -> data.getDouble(row * Double.BYTES);
      case HUGEINT -> apart[row];
      case DECIMAL -> width == WIDE_BYTES ? apart[row] : BigDecimal.valueOf(integer(row), scale);
      case DATE -> JavaValues.date(LocalDate.ofEpochDay(integer(row)));
      case TIMESTAMP -> JavaValues.wallClock(integer(row), ChronoUnit.MICROS);
      case TIMESTAMP_WITH_TIME_ZONE -> values.instant(integer(row));
      case VARCHAR ->
          apart[row] instanceof byte[] text
              ? new String(text, UTF_8)
              : new String(data.array(), inlineStart(row), textLength(row), UTF_8);
      default -> throw new IllegalStateException("A " + type + " is not flat.");
    };
  }

  /** Gives the commonest kinds of value as UTF-8, without making an object of them. */
  Utf8Value.Kind read(int row, Utf8Value into) {
    if (nulls[row]) {
      return Utf8Value.Kind.OTHER;
    }
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> into.number(integer(row), 0);
      case DECIMAL -> width == WIDE_BYTES ? Utf8Value.Kind.OTHER : into.number(integer(row), scale);
      case DATE -> into.date(integer(row));
      case VARCHAR ->
          apart[row] instanceof byte[] text
              ? into.text(text, 0, text.length)
              : into.text(data.array(), inlineStart(row), textLength(row));
      default -> Utf8Value.Kind.OTHER;
    };
  }

  private long integer(int row) {
    return switch (width) {
      case Byte.BYTES -> data.get(row);
      case Short.BYTES -> data.getShort(row * Short.BYTES);
      case Integer.BYTES -> data.getInt(row * Integer.BYTES);
      default -> data.getLong(row * Long.BYTES);
    };
  }

  private int textLength(int row) {
    return data.getInt(row * TEXT_BYTES);
  }

  private static int inlineStart(int row) {
    return row * TEXT_BYTES + Integer.BYTES;
  }
}
