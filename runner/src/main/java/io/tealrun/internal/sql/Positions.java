package io.tealrun.internal.sql;

import java.util.List;

/**
 * The places in a statement's text that tealrun may rewrite, each list from left to right.
 *
 * @param columns the columns that are qualified by a schema and a table, or look so
 */
public record Positions(
    List<TableReference> tables,
    List<FileArgument> files,
    List<QualifiedColumn> columns,
    List<Listing> listings,
    List<EmbeddedQuery> queries) {
  /** A call of {@code query} or {@code query_table} whose one argument is a plain string. */
  public record EmbeddedQuery(Statement query, int start, int end) {}

  /** A column reference of three or more parts, with the token of each. */
  public record QualifiedColumn(List<Token> parts) {}

  /** {@code SHOW TABLES}, {@code SHOW ALL TABLES}, or {@code SHOW TABLES FROM schema}. */
  public record Listing(boolean all, List<String> schema, int start, int end) {}
}
