package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.Alteration;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.AlterOperation;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.StatementResult;
import io.tealrun.internal.write.Transaction;
import java.util.Optional;

/** ALTER TABLE of columns and properties, and COMMENT ON a table or a column. */
public final class AlterStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    ParsedStatement kind = parsed.unexplained();
    if (!(kind instanceof ParsedStatement.Alter || kind instanceof ParsedStatement.Comment)
        || context.isForDuckDb(parsed)) {
      return Optional.empty();
    }
    Optional<Alteration> alteration = Alteration.of(kind);
    if (alteration.isPresent() && parsed instanceof ParsedStatement.Explain) {
      throw StatementRules.refusal(parsed, "A change to a lakehouse table cannot be explained.");
    }
    return alteration.map(
        asked -> new Alter(new AlterOperation(context.target().get(), parsed, asked)));
  }

  private record Alter(AlterOperation operation) implements TableCommand {
    @Override
    public TableName table() {
      return operation.name();
    }

    @Override
    public ParsedStatement statement() {
      return operation.statement();
    }

    @Override
    public StatementResult execute(Sessions sessions, Author author) {
      return new StatementResult(
          KeptRows.NONE, Transaction.run(sessions, table(), author, operation));
    }

    @Override
    public void plan(LakehouseSession session, Catalog catalog) {
      operation.plan(session).ifPresent(after -> catalog.foresee(table(), after));
    }
  }
}
