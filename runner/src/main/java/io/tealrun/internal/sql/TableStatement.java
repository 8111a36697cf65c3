package io.tealrun.internal.sql;

import io.tealrun.internal.sql.Command.Modifier;
import java.util.List;
import java.util.Optional;

/**
 * A CREATE TABLE or INSERT, as a query and what to do with its rows.
 *
 * @param columns the names that it gives the query's columns; empty if it lists none
 * @param notNull for a list of column definitions, those that are NOT NULL
 */
public record TableStatement(
    Action action, List<String> columns, Optional<List<String>> notNull, Statement query) {
  /** What becomes of the rows. */
  public enum Action {
    CREATE,
    CREATE_IF_ABSENT,
    REPLACE,
    INSERT,
    INSERT_BY_NAME
  }

  /** Reads a command of kind CREATE_TABLE or INSERT, refusing what a Delta write cannot do. */
  public static TableStatement of(Command command) {
    var reader = new TableStatementReader(command.statement());
    if (command.kind() == Command.Kind.INSERT) {
      return reader.insert();
    } else if (command.has(Modifier.OR_REPLACE)) {
      return reader.create(Action.REPLACE);
    }
    return reader.create(
        command.has(Modifier.IF_NOT_EXISTS) ? Action.CREATE_IF_ABSENT : Action.CREATE);
  }

  /** The same CREATE, after its table was dropped. */
  public TableStatement replacing() {
    return new TableStatement(Action.REPLACE, columns, notNull, query);
  }

  public boolean inserts() {
    return action == Action.INSERT || action == Action.INSERT_BY_NAME;
  }
}
