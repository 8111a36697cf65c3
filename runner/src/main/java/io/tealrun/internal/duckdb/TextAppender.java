package io.tealrun.internal.duckdb;

import java.sql.SQLException;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Fills a TEMP table of one text column. */
final class TextAppender {
  /** The driver holds a batch outside DuckDB's memory limit, so long rows end it early. */
  private static final int BATCH_CHARS = 16 << 20;

  private final DuckDBAppender appender;
  private final Runnable checkCancelled;
  private long pendingChars;

  private TextAppender(DuckDBAppender appender, Runnable checkCancelled) {
    this.appender = appender;
    this.checkCancelled = checkCancelled;
  }

  static void fill(
      DuckDBConnection connection,
      String table,
      Consumer<Consumer<String>> source,
      Runnable checkCancelled) {
    try (DuckDBAppender appender = connection.createAppender("temp", "main", table)) {
      source.accept(new TextAppender(appender, checkCancelled)::add);
      appender.flush(); // Closing would flush too, but keep quiet about a failure.
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  private void add(String text) {
    checkCancelled.run();
    try {
      appender.beginRow().append(text).endRow();
      pendingChars += text.length();
      if (pendingChars > BATCH_CHARS) {
        appender.flush();
        pendingChars = 0;
      }
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }
}
