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
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.ViewStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.RowChecks;
import io.tealrun.internal.write.ViewChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CREATE VIEW and DROP VIEW of a name with a schema, which is that of a stored view. */
public final class ViewStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    if (context.target().isEmpty() || !Catalog.namesStoredView(parsed.unexplained())) {
      return Optional.empty();
    } else if (parsed instanceof ParsedStatement.Explain) {
      throw StatementRules.refusal(
          parsed, "A change to a stored view cannot be explained. Explain its query.");
    }
    var change =
        new ViewChange(
            context.target().get(), ViewStatement.of(parsed), new RowChecks(List.of(), Map.of()));
    return Optional.of(new Command(change, parsed.statement()));
  }

  private record Command(ViewChange change, Statement statement) implements ScriptPart.Command {
    @Override
    public TableName table() {
      return change.name();
    }

    @Override
    public KeptRows run(Sessions sessions, Author author) {
      author.supervisor().beforeViewChange(change.name());
      change.run(sessions, author);
      return KeptRows.NONE;
    }

    @Override
    public Step step(Task task, Sessions sessions, Author author) {
      return new ViewStep(
          task, change, statement, Optional.empty(), statement.text(), sessions, author);
    }
  }
}
