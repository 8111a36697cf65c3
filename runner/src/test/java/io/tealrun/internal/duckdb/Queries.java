package io.tealrun.internal.duckdb;

import io.tealrun.Result;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.time.ZoneId;
import java.util.Optional;

/** Results on a bare streaming DuckDB, counting the cursors that are open. */
final class Queries {
  static final ZoneId SESSION_ZONE = ZoneId.of("Asia/Tokyo");

  private int open;

  Result sql(String sql) {
    return new QueryResult(
        expected -> rows(sql, expected),
        () -> QueryResult.columnsOf(rows(sql, Expected.FEW_ROWS)),
        maxRows -> QueryResult.draw(rows(sql, Expected.FEW_ROWS), maxRows),
        () -> {
          throw new UnsupportedOperationException();
        });
  }

  Object value(String expression) {
    return sql("SELECT " + expression).value(Object.class);
  }

  int open() {
    return open;
  }

  private Rows rows(String sql, Expected expected) {
    var database =
        new Database(new Database.Settings(SESSION_ZONE, Optional.empty(), Optional.empty()));
    Session session = database.session();
    open++;
    session.atClose(
        () -> {
          open--;
          database.close();
        });
    try {
      return session.stream(sql, expected, Queries::explain);
    } catch (DuckException e) {
      session.close();
      throw explain(e);
    }
  }

  private static TealrunException explain(DuckException e) {
    return new TealrunException("Explained: " + e.getMessage(), e);
  }
}
