package io.tealrun.internal.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reaches the members of DuckDB's driver that are not public. */
final class Driver {
  private static final Field CONNECTION = field(DuckDBConnection.class, "connRef");
  private static final Field DATA = field(DuckDBReadableVector.class, "data");
  private static final Method CHECK_ERROR = method(DuckDBChunkedResult.class, "checkError");
  private static final Method GET_STRING =
      method(DuckDBBindings.class, "duckdb_vector_get_string", ByteBuffer.class, long.class);

  private Driver() {}

  /**
   * The public {@code Statement.cancel()} does nothing while a stream waits for rows, which is most
   * of a long scan. The caller keeps the connection from being closed meanwhile.
   */
  static void interrupt(DuckDBConnection connection) {
    try {
      method(Class.forName("org.duckdb.DuckDBNative"), "duckdb_jdbc_interrupt", ByteBuffer.class)
          .invoke(null, read(CONNECTION, connection));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Driver.class).warn("Cannot cancel a DuckDB statement", e);
    }
  }

  /** A vector's values in native memory, which is freed with its chunk. */
  static ByteBuffer data(DuckDBReadableVector vector) {
    return (ByteBuffer) read(DATA, vector);
  }

  /** The UTF-8 of a text in {@link #data}. */
  static byte[] text(ByteBuffer data, long row) throws SQLException {
    return (byte[]) call(GET_STRING, null, data, row);
  }

  /** The driver takes a failure in mid-stream for the end of the rows. */
  static void checkSucceeded(DuckDBChunkedResult result) throws SQLException {
    call(CHECK_ERROR, result);
  }

  private static Object call(Method method, @Nullable Object owner, Object... arguments)
      throws SQLException {
    try {
      return method.invoke(owner, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
    } catch (IllegalAccessException e) {
      throw wrongVersion(e);
    }
  }

  static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw wrongVersion(e);
    }
  }

  static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw wrongVersion(e);
    }
  }

  static Method method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      Method method = owner.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw wrongVersion(e);
    }
  }

  static LinkageError wrongVersion(ReflectiveOperationException cause) {
    return new LinkageError("Use the version of duckdb_jdbc that tealrun depends on.", cause);
  }
}
