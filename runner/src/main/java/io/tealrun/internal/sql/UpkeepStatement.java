package io.tealrun.internal.sql;

import io.tealrun.VacuumOptions;
import java.util.List;

/** The clauses of an OPTIMIZE, VACUUM or RESTORE, in Spark's syntax. */
public sealed interface UpkeepStatement {
  /** Refuses any clause that it does not know. */
  static UpkeepStatement of(ParsedStatement.Upkeep parsed) {
    return new UpkeepStatementReader(parsed.statement()).read();
  }

  record Optimize(List<String> sortBy) implements UpkeepStatement {}

  record Vacuum(VacuumOptions options) implements UpkeepStatement {}

  /** {@code value} is an expression: a time if {@code byTime}, and else a version. */
  record Restore(boolean byTime, String value) implements UpkeepStatement {}
}
