package io.tealrun.internal.source;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The database types that load exactly. */
final class JdbcTypes {

  private static final JdbcType BOOLEAN = new Plain("BOOLEAN", ResultSet::getBoolean);
  static final JdbcType SMALLINT = new Plain("SMALLINT", ResultSet::getShort);
  private static final JdbcType INTEGER = new Plain("INTEGER", ResultSet::getInt);
  private static final JdbcType BIGINT = new Plain("BIGINT", ResultSet::getLong);
  static final JdbcType FLOAT = new Plain("FLOAT", ResultSet::getFloat);
  static final JdbcType DOUBLE = new Plain("DOUBLE", ResultSet::getDouble);
  static final JdbcType TEXT = new Plain("VARCHAR", ResultSet::getString);
  private static final JdbcType BYTES = new Plain("BLOB", ResultSet::getBytes);

  private static final JdbcType GUID =
      new Plain(
          "UUID",
          (row, index) -> {
            String text = row.getString(index);
            return text == null ? null : UUID.fromString(text);
          });

  private JdbcTypes() {}

  /** Null for a type that cannot be loaded. */
  static @Nullable JdbcType of(ResultSetMetaData result, int index, JdbcTemporal.Getter times)
      throws SQLException {
    String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int precision = result.getPrecision(index);
    int scale = result.getScale(index);
    int code = result.getColumnType(index);
    if (code == Types.ARRAY) {
      // With the standard's spelling, INTEGER ARRAY, the precision counts elements.
      JdbcType element =
          name.endsWith(" array")
              ? element(name.replaceAll("\\([^)]*\\)| array$", ""), 0, 0, times)
              : element(name.replaceFirst("^_|\\[]$", ""), precision, scale, times);
      return element == null ? null : new ListOf(element);
    }
    // Drivers give these the code of a type that would change their values.
    if (ComparedTime.ofType(name, code) == ComparedTime.INSTANT) {
      return JdbcTemporal.instant(times);
    } else if (name.matches("uuid|uniqueidentifier")) {
      return GUID;
    } else if (name.matches("jsonb?|citext")) {
      return TEXT;
    } else if (name.equals("hugeint")) {
      return decimal(DecimalDigits.MAX, 0);
    } else if (name.equals("money") && code == Types.DOUBLE) {
      return null;
    }
    return switch (code) {
      case Types.BOOLEAN -> BOOLEAN;
      case Types.BIT -> precision == 1 ? BOOLEAN : null;
      case Types.TINYINT -> SMALLINT;
      case Types.SMALLINT -> result.isSigned(index) ? SMALLINT : INTEGER;
      case Types.INTEGER -> result.isSigned(index) ? INTEGER : BIGINT;
      case Types.BIGINT -> result.isSigned(index) ? BIGINT : decimal(20, 0);
      case Types.REAL -> FLOAT;
      case Types.FLOAT, Types.DOUBLE -> DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> decimal(precision, scale);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> TEXT;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> TEXT;
      case Types.TIME, Types.TIME_WITH_TIMEZONE, Types.SQLXML -> TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BYTES;
      case Types.DATE -> JdbcTemporal.date(times);
      case Types.TIMESTAMP -> JdbcTemporal.wallClock(times);

      default -> null;
    };
  }

  /** JDBC tells an array's element type only by name until there is a value. */
  private static @Nullable JdbcType element(
      String name, int precision, int scale, JdbcTemporal.Getter times) {
    return switch (name) {
      case "bool", "boolean" -> BOOLEAN;
      case "int2", "smallint", "tinyint" -> SMALLINT;
      case "int4", "integer" -> INTEGER;
      case "int8", "bigint" -> BIGINT;
      case "float4", "real" -> FLOAT;
      case "float8", "double", "double precision" -> DOUBLE;
      case "numeric", "decimal" -> decimal(precision, scale);
      case "text", "varchar", "bpchar", "character", "character varying", "json", "jsonb" -> TEXT;
      case "uuid" -> GUID;
      case "date" -> JdbcTemporal.date(times);
      case "timestamp" -> JdbcTemporal.wallClock(times);
      case "timestamptz", "timestamp with time zone" -> JdbcTemporal.instant(times);
      default -> null;
    };
  }

  private static JdbcType decimal(int precision, int scale) {
    if (precision < 1 || precision > DecimalDigits.MAX || scale < 0 || scale > precision) {
      return new UnsizedDecimal();
    }
    return new Plain(
        "DECIMAL(" + precision + "," + scale + ")",
        (row, index) -> {
          BigDecimal value = row.getBigDecimal(index);
          return value == null ? null : value.setScale(scale, RoundingMode.UNNECESSARY);
        });
  }

  static JdbcType plain(String type, Getter getter) {
    return new Plain(type, getter);
  }

  interface Getter {
    @Nullable Object get(ResultSet row, int index) throws SQLException;
  }

  private record Plain(String staged, Getter getter) implements JdbcType {
    @Override
    public @Nullable Object read(ResultSet row, int index) throws SQLException {
      Object value = getter.get(row, index);
      return row.wasNull() ? null : value;
    }
  }

  private record ListOf(JdbcType element) implements JdbcType {
    private static final int VALUE = 2;

    @Override
    public String staged() {
      return element.staged() + "[]";
    }

    @Override
    public String loaded() {
      return element.loaded() + "[]";
    }

    @Override
    public @Nullable String notice() {
      return element.notice();
    }

    @Override
    public @Nullable Object read(ResultSet row, int index) throws SQLException {
      Array array = row.getArray(index);
      if (array == null) {
        return null;
      }
      List<@Nullable Object> values = new ArrayList<>();
      try (ResultSet elements = array.getResultSet()) {
        while (elements.next()) {
          if (values.isEmpty() && elements.getObject(VALUE) instanceof Array) {
            throw new UnloadableValueException("the array has more than one dimension");
          }
          values.add(element.read(elements, VALUE));
        }
      }
      return values;
    }
  }
}
