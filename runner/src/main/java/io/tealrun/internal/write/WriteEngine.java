package io.tealrun.internal.write;

import io.tealrun.Check;
import java.util.Optional;
import java.util.function.Function;

/** What writes a query's rows as a table's files, and checks those: DuckDB, or a cluster. */
interface WriteEngine {
  /**
   * Stages the query's rows. {@code converted} is DuckDB's query of them, in the table's columns.
   */
  void stage(QuerySchema query, String converted);

  /** The rows as they are to be committed, provided that they meet the table's own rules. */
  StagedRows enforceRules(StagedRows staged);

  /** What finds the staged rows that fail one of these checks. */
  Function<Check, Optional<BadRows>> search(
      RowChecks checks, RowChecks.Subject subject, StagedRows staged);
}
