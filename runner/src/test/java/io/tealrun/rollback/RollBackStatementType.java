package io.tealrun.rollback;

import com.azure.core.util.Context;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementType;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.TokenCursor;
import java.util.Optional;

/** {@code ROLL BACK table}, an example of a statement that one package adds. */
public final class RollBackStatementType implements StatementType {
  @Override
  public Optional<ScriptPart.Command> read(ParsedStatement statement, Context context) {
    var in = new TokenCursor(statement.statement().tokens());
    return in.accept("ROLL", "BACK")
        ? context.lakehouse().name(in.dottedName()).map(RollBack::new)
        : Optional.empty();
  }
}
