package io.tealrun.internal.sql;

import java.util.Optional;

/** DuckDB's own parser, which this package cannot reach by itself. */
public interface QueryParser {
  /** Empty for bad syntax, for anything but a query, and for a PIVOT that lists no values. */
  Optional<SyntaxTree> parse(String query);
}
