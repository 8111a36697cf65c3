package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.ConstraintStatement;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConstraintOperation;
import io.tealrun.internal.write.StatementResult;
import io.tealrun.internal.write.Transaction;
import java.util.Optional;

/** ALTER TABLE with ADD CONSTRAINT or DROP CONSTRAINT. */
public final class ConstraintStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    if (!(parsed instanceof ParsedStatement.Alter) || context.isForDuckDb(parsed)) {
      return Optional.empty();
    }
    return ConstraintStatement.of(parsed.statement())
        .map(
            read ->
                new ChangeConstraint(
                    parsed,
                    new ConstraintOperation(context.target().get(), parsed.statement(), read)));
  }

  private record ChangeConstraint(ParsedStatement statement, ConstraintOperation operation)
      implements TableCommand {
    @Override
    public TableName table() {
      return operation.name();
    }

    @Override
    public StatementResult execute(Sessions sessions, Author author) {
      return Transaction.run(sessions, table(), author, operation);
    }

    @Override
    public void plan(LakehouseSession session, Catalog catalog) {
      operation.bind(session).ifPresent(definition -> catalog.foresee(table(), definition));
    }
  }
}
