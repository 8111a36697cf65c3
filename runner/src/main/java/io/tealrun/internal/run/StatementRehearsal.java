package io.tealrun.internal.run;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import java.util.function.Consumer;

/** Stands in for running statements: each is bound, and makes its objects without rows. */
final class StatementRehearsal {
  private boolean valuesMissing;

  StatementRehearsal(boolean valuesMissing) {
    this.valuesMissing = valuesMissing;
  }

  /** Whether some variable is NULL here that would have a value in a run. */
  boolean valuesMissing() {
    return valuesMissing;
  }

  /** {@code run} runs a statement in the session. */
  void rehearse(Command command, LakehouseSession session, Consumer<Command> run) {
    Statement statement = command.statement();
    Token first = statement.tokens().get(0);
    if (first.is("EXPLAIN") || command.isReadOnly()) {
      command.query().ifPresent(query -> session.query(query, session.duckdb()::describe));
    } else if (command.kind() == Command.Kind.CREATE_TABLE && command.query().isPresent()) {
      run.accept(wrap(command, command.query().get().text(), "FROM (%s\n) LIMIT 0"));
    } else if (command.kind() == Command.Kind.SET_VARIABLE
        && command.query().isPresent()
        && statement.tokens().stream().anyMatch(token -> token.is("FROM"))) {
      valuesMissing = true;
      run.accept(
          wrap(
              command,
              command.query().get().text().substring("SELECT ".length()),
              "(SELECT %s\n LIMIT 0)"));
    } else if (command.kind() == Command.Kind.INSERT
        || (command.kind() == Command.Kind.CHANGE && !first.is("ALTER"))) {
      session.query(statement, sql -> session.duckdb().keep("EXPLAIN " + sql));
    } else if (command.kind() != Command.Kind.SETTING) { // Some settings make DuckDB write files.
      run.accept(command);
    }
  }

  /** The command with the text that it ends in put into a template. */
  private static Command wrap(Command command, String ending, String template) {
    String text = command.statement().text();
    return Command.of(
        command
            .statement()
            .withText(
                text.substring(0, text.length() - ending.length())
                    + template.replace("%s", ending)));
  }
}
