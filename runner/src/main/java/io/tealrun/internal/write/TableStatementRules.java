package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.Constraint;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableStatement;
import io.tealrun.internal.sql.TableStatement.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The rules that CREATE TABLE and INSERT add to their mode: whether the table may exist, which
 * columns the values go to, and which are NOT NULL. They are applied to the snapshot that each
 * attempt writes on, so they hold in a race too.
 */
record TableStatementRules(TableStatement statement) {
  Mode mode() {
    return switch (statement.action()) {
      case CREATE, REPLACE -> Mode.OVERWRITE;
      case CREATE_IF_ABSENT -> Mode.IGNORE;
      case INSERT, INSERT_BY_NAME -> Mode.APPEND;
    };
  }

  void checkExistence(String table, Optional<TableDefinition> current) {
    String subject = statement.query().place() + ": Table " + table;
    if (statement.action() == Action.CREATE && current.isPresent()) {
      throw new QueryException(
          subject + " already exists. Say CREATE OR REPLACE TABLE, or CREATE TABLE IF NOT EXISTS.");
    } else if (statement.inserts() && current.isEmpty()) {
      throw new TableNotFoundException(subject + " does not exist. Make it with CREATE TABLE.");
    }
  }

  /** The names of the columns that the query's go to; empty if they keep their own. */
  List<String> columnNames(Optional<TableDefinition> current) {
    return statement.action() == Action.INSERT && statement.columns().isEmpty()
        ? current.orElseThrow().schema().fields().stream().map(Field::name).toList()
        : statement.columns();
  }

  /** The query's columns, under the names of those that they go to. */
  List<Column> rename(List<Column> columns, Optional<TableDefinition> current) {
    List<String> names = columnNames(current);
    if (names.isEmpty()) {
      return columns;
    } else if (names.size() != columns.size()) {
      throw new TealrunException(
          "The columns are "
              + names
              + ", but each row has "
              + columns.size()
              + (columns.size() == 1 ? " value." : " values."));
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), columns.get(i).type()))
        .toList();
  }

  /**
   * Column definitions say which columns are NOT NULL and what their strings are, whatever the
   * table said before. Their CHECK constraints join those that it has.
   */
  TableDefinition constrain(Session session, TableDefinition definition) {
    if (statement.notNull().isEmpty()) {
      return definition;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : definition.schema().fields()) {
      boolean nullable = !statement.notNull().get().contains(field.name());
      fields.add(
          new Field(field.name(), field.type(), nullable, field.withPlainStrings().metadata()));
    }
    TableDefinition constrained = definition.withSchema(new DeltaType.Struct(fields));
    for (Map.Entry<String, Statement> check : statement.checks().entrySet()) {
      constrained =
          Constraint.add(
              constrained,
              check.getKey(),
              ConstraintOperation.inSpark(session, constrained, check.getValue()));
    }
    return constrained;
  }
}
