package io.tealrun.internal.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts a connection through the driver's own native call. The public {@code
 * Statement.cancel()} does nothing while a stream waits for rows, which is most of a long scan.
 */
final class NativeInterrupt {
  private NativeInterrupt() {}

  /** The caller keeps the connection from being closed meanwhile. */
  static void send(DuckDBConnection connection) throws ReflectiveOperationException {
    Field handle = DuckDBConnection.class.getDeclaredField("connRef");
    Method interrupt =
        Class.forName("org.duckdb.DuckDBNative")
            .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
    handle.setAccessible(true);
    interrupt.setAccessible(true);
    interrupt.invoke(null, handle.get(connection));
  }
}
