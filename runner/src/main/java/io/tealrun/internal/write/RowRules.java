package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.delta.ComputedColumn.Generated;
import io.tealrun.internal.delta.Constraint;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.expression.SparkExpression;
import io.tealrun.internal.expression.UntranslatableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What every new row of a table must meet: its constraints, its invariants, and the expressions of
 * its generated columns. They are checked on the staged files, whichever operation made those.
 */
final class RowRules {
  private RowRules() {}

  /** A generated column is a constraint too, by the protocol's own formula. */
  private static List<Constraint> of(TableDefinition definition) {
    List<Constraint> rules = new ArrayList<>(Constraint.of(definition));
    for (Field column : definition.schema().fields()) {
      if (ComputedColumn.of(column).orElse(null) instanceof Generated generated) {
        rules.add(
            new Constraint(
                "generated column " + column.name(),
                SparkExpression.quote(column.name())
                    + " <=> ("
                    + generated.expression()
                    + (generated.expression().contains("--") ? "\n)" : ")")));
      }
    }
    return rules;
  }

  /** Refuses a table with a rule that tealrun cannot evaluate, without reading a row. */
  static void checkEvaluable(Session session, TableDefinition definition) {
    of(definition).forEach(rule -> translate(session, definition, rule));
  }

  /** The columns that rules read, each with one of those rules. */
  static Map<Field, String> columnsRead(Session session, TableDefinition definition) {
    Map<Field, String> read = new LinkedHashMap<>();
    for (Constraint rule : of(definition)) {
      translate(session, definition, rule)
          .columns()
          .forEach(column -> read.putIfAbsent(column, rule.subject()));
    }
    return read;
  }

  static SparkExpression.Scope scope(Session session, TableDefinition definition) {
    return new SparkExpression.Scope(definition.schema(), WallClocks.of(session).zone());
  }

  private static SparkExpression translate(
      Session session, TableDefinition definition, Constraint rule) {
    try {
      return SparkExpression.of(rule.condition(), scope(session, definition));
    } catch (UntranslatableException e) {
      throw refusal(rule.subject(), rule.condition(), e);
    }
  }

  static QueryException refusal(String subject, String expression, UntranslatableException cause) {
    return new QueryException(
        "The table has %s, which is %s. tealrun cannot evaluate that as Spark does, because of %s. Write these rows with Spark."
            .formatted(subject, expression, cause.getMessage()));
  }

  /**
   * Fails if a new row breaks a rule. Otherwise it gives the same rows, to be committed with the
   * high-water marks that they reach.
   */
  static StagedRows enforce(Transaction transaction, StagedRows staged) {
    if (staged.result().isEmpty()) {
      return staged;
    }
    RowWriter writer = transaction.writer(staged.definition());
    for (Constraint rule : of(staged.definition())) {
      check(
          writer, rule, staged.result(), "Nothing was committed to " + writer.table().name() + ".");
    }
    Variants.check(writer, staged);
    return staged.withDefinition(IdentityMarks.after(writer, () -> writer.view(staged.result())));
  }

  /** Fails, showing rows, unless all in these files meet a rule. */
  static void check(RowWriter writer, Constraint rule, List<DataFile> files, String outcome) {
    String condition = translate(writer.session().duckdb(), writer.definition(), rule).sql();
    writer.refuse(
        writer.sql("FROM %s WHERE %s IS NOT TRUE".formatted(writer.view(files), condition)),
        "%s Each row must meet %s, and %s is false or NULL for "
            .formatted(outcome, rule.subject(), rule.condition()));
  }
}
