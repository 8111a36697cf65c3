package io.tealrun.internal.write;

import io.tealrun.Check;
import java.util.Optional;
import java.util.function.Function;

/** Writes and checks a transaction's files on this machine. */
record DuckEngine(Transaction transaction) implements WriteEngine {
  @Override
  public void stage(QuerySchema query, String converted) {
    transaction.staging().write(converted, query.definition(), query.layout(transaction.session()));
  }

  @Override
  public StagedRows enforceRules(StagedRows staged) {
    return RowRules.enforce(transaction, staged);
  }

  @Override
  public Function<Check, Optional<BadRows>> search(
      RowChecks checks, RowChecks.Subject subject, StagedRows staged) {
    if (checks.needResult()) {
      RowWriter writer = transaction.writer(staged.definition());
      String rows = staged.checkedRows().orElseGet(() -> "FROM " + writer.view(staged.result()));
      writer
          .session()
          .followUp(
              writer.sql("CREATE TEMP VIEW " + RowChecks.RESULT + " AS " + rows),
              writer.session().duckdb()::keep);
    }
    return new CheckSql(checks, subject)::badRows;
  }
}
