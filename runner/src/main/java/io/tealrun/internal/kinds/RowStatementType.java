package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.RowStatementOperation;
import io.tealrun.internal.write.StatementResult;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.util.Optional;

/** UPDATE, DELETE, TRUNCATE and MERGE. */
public final class RowStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    if (!RowStatement.isOne(parsed.unexplained()) || context.isForDuckDb(parsed)) {
      return Optional.empty();
    } else if (parsed instanceof ParsedStatement.Explain) {
      throw StatementRules.refusal(
          parsed,
          "A write to a lakehouse table cannot be explained. Explain a query of the same rows.");
    }
    return Optional.of(new Change(context.target().get(), parsed));
  }

  private record Change(TableName table, ParsedStatement statement) implements TableCommand {
    @Override
    public boolean fillsColumns() {
      return statement instanceof ParsedStatement.Update
          || statement instanceof ParsedStatement.Merge;
    }

    @Override
    public StatementResult execute(Sessions sessions, Author author) {
      TableOperation<StatementResult> operation =
          new RowStatementOperation(table, statement.statement());
      if (statement instanceof ParsedStatement.Truncate) {
        operation = new QuarantineOutbox(sessions, table, author).beforeEmptying(operation);
      }
      StatementResult result = Transaction.run(sessions, table, author, operation);
      if (result.write().rowsWritten() > 0) {
        new Maintenance(sessions, author).compactIfDue(table);
      }
      return result;
    }

    @Override
    public void plan(LakehouseSession session, Catalog catalog) {
      new RowStatementOperation(table, statement.statement()).bind(session);
    }
  }
}
