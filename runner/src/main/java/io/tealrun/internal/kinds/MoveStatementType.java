package io.tealrun.internal.kinds;

import com.azure.core.util.Context;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.sql.MoveStatement;
import io.tealrun.internal.sql.MoveStatement.Kind;
import io.tealrun.internal.sql.ParsedStatement;
import java.util.List;
import java.util.Optional;

/** DROP TABLE, UNDROP TABLE and ALTER TABLE … RENAME TO. */
public final class MoveStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement parsed, Context context) {
    MoveStatement move = MoveStatement.of(parsed.unexplained()).orElse(null);
    Lakehouse lakehouse = context.lakehouse();
    if (move == null
        || !lakehouse.exists()
        || (move.kind() != Kind.UNDROP && context.isForDuckDb(parsed))) {
      return Optional.empty();
    } else if (parsed instanceof ParsedStatement.Explain) {
      throw StatementRules.refusal(parsed, "A change to a lakehouse table cannot be explained.");
    } else if (!move.complete()) {
      throw StatementRules.refusal(
          parsed,
          switch (move.kind()) {
            case DROP -> "Write DROP TABLE [IF EXISTS] name, with one name and nothing after it.";
            case UNDROP -> "Write UNDROP TABLE name, with one name and nothing after it.";
            case RENAME -> "Write ALTER TABLE [IF EXISTS] name RENAME TO new_name, and no more.";
          });
    }
    TableName name = named(move.name(), parsed, lakehouse);
    TableName after = move.kind() == Kind.DROP ? name : named(move.nameAfter(), parsed, lakehouse);
    if (!after.lakehouse().equals(name.lakehouse())) {
      throw StatementRules.refusal(
          parsed,
          "A table cannot be moved to another lakehouse. Copy it with CREATE TABLE … AS, then drop it.");
    }
    return Optional.of(new MoveCommand(parsed, move, name, after));
  }

  private static TableName named(List<String> name, ParsedStatement parsed, Lakehouse lakehouse) {
    return lakehouse
        .name(name)
        .orElseThrow(
            () ->
                StatementRules.refusal(
                    parsed,
                    String.join(".", name)
                        + " is no name for a table in this connection's lakehouses."));
  }
}
