package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.UpkeepStatement;
import java.util.Optional;

/** OPTIMIZE, VACUUM and RESTORE. */
public final class UpkeepStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    if (!(parsed.unexplained() instanceof ParsedStatement.Upkeep upkeep)) {
      return Optional.empty();
    }
    boolean duckdbs = context.isForDuckDb(upkeep);
    if (duckdbs && upkeep.keyword().equalsIgnoreCase("VACUUM")) {
      return Optional.empty();
    }
    UpkeepStatement clauses = UpkeepStatement.of(upkeep);
    if (duckdbs) {
      throw StatementRules.refusal(
          parsed,
          upkeep.keyword()
              + " needs a lakehouse table, and "
              + String.join(".", upkeep.target())
              + " is not one.");
    } else if (parsed instanceof ParsedStatement.Explain) {
      throw StatementRules.refusal(parsed, upkeep.keyword() + " cannot be explained.");
    }
    TableName table = context.target().get();
    return Optional.of(
        clauses instanceof UpkeepStatement.Restore restore
            ? new RestoreCommand(table, parsed, restore)
            : new UpkeepCommand(table, parsed, clauses));
  }
}
