package io.tealrun.internal.source;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Reads a database's values as those of one DuckDB type. */
interface JdbcType {
  /** The type that the values are appended as. */
  String staged();

  /** The type that they are given, once all have been read. */
  default String loaded() {
    return staged();
  }

  /** The SQL that gives a column of appended values that type. */
  default String convert(String column) {
    return "CAST(" + column + " AS " + loaded() + ")";
  }

  @Nullable Object read(ResultSet row, int index) throws SQLException;

  /** The time that was last read, with all of its digits. */
  default @Nullable Temporal lastUncut() {
    return null;
  }

  /** What was cut or assumed in the values read, as words to follow the column's name. */
  default @Nullable String notice() {
    return null;
  }
}
