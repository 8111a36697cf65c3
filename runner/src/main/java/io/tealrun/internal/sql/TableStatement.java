package io.tealrun.internal.sql;

import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A CREATE TABLE or INSERT, as a query and what to do with its rows.
 *
 * @param columns the names that it gives the query's columns; empty if it lists none
 * @param notNull for a list of column definitions, those that are NOT NULL
 * @param checks the conditions of its CHECK constraints, by name
 */
public record TableStatement(
    Action action,
    List<String> columns,
    Optional<List<String>> notNull,
    Map<String, Statement> checks,
    Statement query) {
  TableStatement(Action action, List<String> columns, Statement query) {
    this(action, columns, Optional.empty(), Map.of(), query);
  }

  /** What becomes of the rows. */
  public enum Action {
    CREATE,
    CREATE_IF_ABSENT,
    REPLACE,
    INSERT,
    INSERT_BY_NAME
  }

  /** Takes a CREATE TABLE or INSERT apart, refusing what a Delta write cannot do. */
  public static TableStatement of(ParsedStatement statement) {
    var reader = new TableStatementReader(statement.statement());
    return statement instanceof CreateTable create ? reader.create(create) : reader.insert();
  }

  /** The same CREATE, after its table was dropped. */
  public TableStatement replacing() {
    return new TableStatement(Action.REPLACE, columns, notNull, checks, query);
  }

  public boolean inserts() {
    return action == Action.INSERT || action == Action.INSERT_BY_NAME;
  }
}
