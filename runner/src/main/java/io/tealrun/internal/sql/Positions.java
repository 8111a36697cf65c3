package io.tealrun.internal.sql;

import java.util.List;

/**
 * The places in a statement's text that tealrun may rewrite, each list from left to right.
 *
 * @param columns the parts of each column's name that has three or more
 */
public record Positions(
    List<TableReference> tables,
    List<FileArgument> files,
    List<List<Token>> columns,
    List<Listing> listings,
    List<EmbeddedQuery> queries,
    List<ComputedQuery> computed) {
  /**
   * The first argument of any other call of {@code query} or {@code query_table}, or of a function
   * that calls them.
   */
  public record ComputedQuery(String function, int start, int end) {}

  /** A call of {@code query} or {@code query_table} whose one argument is a plain string. */
  public record EmbeddedQuery(Statement query, int start, int end) {}

  /** {@code SHOW TABLES}, {@code SHOW ALL TABLES}, or {@code SHOW TABLES [DROPPED] FROM schema}. */
  public record Listing(boolean all, boolean dropped, List<String> schema, int start, int end) {}
}
