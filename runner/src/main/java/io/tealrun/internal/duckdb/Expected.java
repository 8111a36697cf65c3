package io.tealrun.internal.duckdb;

import java.util.regex.Pattern;

/**
 * How large a result is likely to be, which affects only its speed. Reading by chunks is several
 * times as fast for each row, but has DuckDB bind the query twice.
 */
public enum Expected {
  FEW_ROWS,
  MANY_ROWS;

  private static final Pattern SMALL_LIMIT = Pattern.compile("(?i)LIMIT\\s+\\d{1,3}$");

  boolean isWorthChunks(String query) {
    return this == MANY_ROWS && !SMALL_LIMIT.matcher(query).find();
  }
}
