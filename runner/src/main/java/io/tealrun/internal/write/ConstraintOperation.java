package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.Constraint;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.expression.SparkExpression;
import io.tealrun.internal.expression.UntranslatableException;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.sql.ConstraintStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.util.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adds or drops a CHECK constraint. Adding one checks every row and depends on them all, so that a
 * rival's commit makes it look again.
 */
public record ConstraintOperation(TableName name, Statement written, ConstraintStatement statement)
    implements TableOperation<StatementResult> {

  /** The table afterwards, without reading a row; empty if it is missing and may be. */
  public Optional<TableDefinition> bind(LakehouseSession session) {
    Optional<TableDefinition> current = session.snapshots().definition(name);
    if (current.isEmpty() && !statement.ifTableExists()) {
      throw new TableNotFoundException(written.place() + ": Table " + name + " does not exist.");
    }
    return current.map(definition -> changed(session.duckdb(), definition));
  }

  private TableDefinition changed(Session session, TableDefinition definition) {
    boolean exists = Constraint.exists(definition, statement.name());
    Statement condition = statement.condition().orElse(null);
    if (condition == null ? !exists && !statement.ifExists() : exists) {
      throw new QueryException(
          "%s: Table %s %s constraint named %s."
              .formatted(
                  written.place(), name, exists ? "already has a" : "has no", statement.name()));
    }
    return condition == null
        ? Constraint.drop(definition, statement.name())
        : Constraint.add(definition, statement.name(), inSpark(session, definition, condition));
  }

  /** A condition in DuckDB's syntax, as a table stores it. */
  static String inSpark(Session session, TableDefinition definition, Statement condition) {
    var parser = new DuckParser(session);
    Statement query = condition.withText("SELECT " + condition.text());
    SyntaxTree tree =
        parser
            .parse(query.text())
            .orElseThrow(
                () ->
                    new QueryException(
                        parser
                            .syntaxError(query)
                            .orElse(condition.place() + ": CHECK needs a condition.")));
    SparkExpression.Scope scope = RowRules.scope(session, definition);
    try {
      String spark = SparkExpression.fromDuckDb(tree.root().at("/select_list/0"), scope);
      if (SparkExpression.of(spark, scope).type() != Primitive.BOOLEAN) {
        throw new QueryException(
            condition.place()
                + ": CHECK "
                + condition.text()
                + " is not a condition: it must be true or false.");
      }
      return spark;
    } catch (UntranslatableException e) {
      throw new QueryException(
          "%s: CHECK %s cannot be stored so that it means the same in Spark, because of %s. Say it another way, or use a task's checks."
              .formatted(condition.place(), condition.text(), e.getMessage()));
    }
  }

  @Override
  public Prepared<StatementResult> prepare(Transaction transaction) {
    TableDefinition after = bind(transaction.session()).orElse(null);
    if (after == null) {
      return unchanged(ReadSet.ABSENT, List.of(), "the table does not exist");
    }
    TableSnapshot base = transaction.base().orElseThrow();
    if (after.equals(base.definition())) {
      return unchanged(base.version(), after.columns(), "the table has no such constraint");
    }
    transaction.table().checkWritable(transaction.base(), after);
    Map<String, String> parameters = new HashMap<>(transaction.author().notes());
    parameters.put("name", statement.name());
    if (statement.condition().isPresent()) {
      String spark = inSpark(transaction.session().duckdb(), after, statement.condition().get());
      parameters.put("expr", Secrets.mask(spark));
      RowRules.check(
          transaction.writer(after),
          Constraint.named(statement.name(), spark),
          transaction.readAllRows(),
          written.place() + ": Nothing was committed to " + name + ".");
    }
    var note =
        new CommitNote(
            statement.condition().isPresent()
                ? Operation.ADD_CONSTRAINT
                : Operation.DROP_CONSTRAINT,
            parameters,
            Map.of(),
            /* blindAppend= */ false);
    return new Ready<>(
        parent -> new Change(after, List.of(), List.of(), note, Batches.unchanged(parent)),
        committed ->
            new StatementResult(
                KeptRows.NONE, StagedRows.of(after, List.of()).resultAt(transaction, committed)));
  }

  private Prepared<StatementResult> unchanged(long version, List<Column> columns, String reason) {
    return new Unchanged<>(
        new StatementResult(
            KeptRows.NONE,
            ImmutableWriteResult.skipped(name.toString(), version, columns, reason)));
  }
}
