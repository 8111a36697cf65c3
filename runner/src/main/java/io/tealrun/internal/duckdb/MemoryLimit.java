package io.tealrun.internal.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Chooses how much memory DuckDB may use if the user does not say. */
final class MemoryLimit {
  /** DuckDB's own default is this share of the machine's memory, or of the container's. */
  private static final double DUCKDBS_SHARE = 0.8;

  /** What a JVM needs beside its heap: classes, compiled code and threads. */
  private static final long JVM_BYTES = 256L << 20;

  private MemoryLimit() {}

  /**
   * DuckDB's share of what is left once the heap is as large as it may grow. A heap that is allowed
   * nearly everything seldom takes it, so a quarter of the whole is granted in any case.
   */
  static long bytes(long duckDbsDefault, long maxHeap) {
    double total = duckDbsDefault / DUCKDBS_SHARE;
    return (long) Math.max(total / 4, DUCKDBS_SHARE * (total - maxHeap - JVM_BYTES));
  }

  static void setDefault(Connection root) throws SQLException {
    try (java.sql.Statement statement = root.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT parse_formatted_bytes(current_setting('memory_limit'))::BIGINT")) {
      row.next();
      long limit = bytes(row.getLong(1), Runtime.getRuntime().maxMemory());
      statement.execute("SET memory_limit = '" + (limit >> 20) + "MiB'");
    }
  }
}
