package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.Task;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.TableWriter;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.TableStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.util.Optional;

/** CREATE TABLE and INSERT, each of which is one write of a query's rows. */
public final class WriteStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    ParsedStatement kind = parsed.unexplained();
    if (context.target().isEmpty()
        || !(kind instanceof ParsedStatement.Insert
            || kind instanceof ParsedStatement.CreateTable)) {
      return Optional.empty();
    }
    TableName table = context.target().get();
    TableStatement statement = TableStatement.of(parsed);
    if (!statement.inserts()
        && parsed.target().size() == 2
        && Catalog.isLocal(parsed.target())
        && !table.schema().equalsIgnoreCase(context.lakehouse().schema())) {
      throw StatementRules.refusal(
          parsed,
          "%s could mean DuckDB's own %s or a lakehouse table. Leave the schema out, say CREATE TEMP TABLE, or put the lakehouse's name in front."
              .formatted(table, table.schema()));
    }
    return Optional.of(new Write(table, context.dropped() ? statement.replacing() : statement));
  }

  private record Write(TableName table, TableStatement statement) implements ScriptPart.Command {
    @Override
    public boolean fillsColumns() {
      return statement.inserts();
    }

    @Override
    public KeptRows run(Sessions sessions, Author author) {
      WriteRequest request = WriteRequest.of(table, statement, author);
      return KeptRows.changed(new TableWriter(sessions).write(request).rowsWritten());
    }

    @Override
    public Step step(Task task, Sessions sessions, Author author) {
      return new WriteStep(task, WriteRequest.of(table, statement, author), sessions);
    }
  }
}
