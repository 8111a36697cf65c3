package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.delta.ComputedColumn.Default;
import io.tealrun.internal.delta.ComputedColumn.Generated;
import io.tealrun.internal.delta.ComputedColumn.Identity;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.expression.SparkExpression;
import io.tealrun.internal.expression.UntranslatableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The SQL that gives rows the values of their generated, identity and default columns. It goes
 * around a query whose values have the table's types already. For a table with no such column, the
 * query stays as it is.
 */
record ComputedValues(Session session, TableDefinition definition) {
  /** Conditions for a column that every row leaves out, and for one that none does. */
  static final String ALWAYS = "true";

  static final String NEVER = "false";

  static boolean areIn(TableDefinition definition) {
    return definition.schema().fields().stream()
        .anyMatch(column -> ComputedColumn.of(column).isPresent());
  }

  /** The schema of rows that are yet to be {@linkplain #fill filled}, under logical names. */
  static Struct pending(Struct schema) {
    var logical = (Struct) schema.declared().mapFields(Field::unmapped);
    return new Struct(logical.fields().stream().map(ComputedColumn::pending).toList());
  }

  /** Refuses a value for a column that only the table may number. */
  static void checkInsertable(Field column) {
    if (isAlwaysNumbered(column)) {
      throw new QueryException(notInsertable(column));
    }
  }

  static void checkUpdatable(Field column) {
    if (ComputedColumn.of(column).orElse(null) instanceof Identity) {
      throw new QueryException(
          "Column "
              + column.name()
              + " is an identity column, which cannot be updated. Leave it out of the update.");
    }
  }

  static boolean isGenerated(Field column) {
    return ComputedColumn.of(column).orElse(null) instanceof Generated;
  }

  private static boolean isAlwaysNumbered(Field column) {
    return ComputedColumn.of(column).orElse(null) instanceof Identity identity
        && !identity.allowsExplicitInsert();
  }

  private static String notInsertable(Field column) {
    return "Column "
        + column.name()
        + " is GENERATED ALWAYS AS IDENTITY, so a new row cannot have a value for it. Leave it out, or say DEFAULT.";
  }

  /** New rows that have the {@code given} columns, with all the others. */
  String inserted(String rows, Struct given) {
    if (!areIn(definition)) {
      return rows;
    }
    String absent =
        VoidColumns.omit(definition.schema()).fields().stream()
            .filter(column -> given.field(column.name()).isEmpty())
            .map(column -> ", NULL::" + column.type().sql() + " AS " + nameOf(column))
            .collect(joining());
    return completed("FROM (" + rows + "\n) SELECT *" + absent, given);
  }

  /** New rows that have every column, with those not {@code given} worked out. */
  String completed(String rows, Struct given) {
    return fill(
        rows,
        ComputedValues::nameOf,
        column -> given.field(column.name()).isEmpty() ? ALWAYS : NEVER,
        /* onlyInserts= */ true);
  }

  /** Updated rows that have every column, with the generated ones not {@code given} made anew. */
  String updated(String rows, Struct given) {
    return fill(
        rows,
        ComputedValues::nameOf,
        column -> isGenerated(column) && given.field(column.name()).isEmpty() ? ALWAYS : NEVER,
        /* onlyInserts= */ false);
  }

  static String nameOf(Field column) {
    return identifier(column.name());
  }

  /**
   * The rows, still starting on the first line, with the values that they leave out worked out.
   * Identity values go on from the definition's high-water marks, so a second query that inserts
   * needs the marks that the first has reached.
   *
   * @param name gives the SQL name under which the rows have a column
   * @param omitted gives the condition under which a row leaves a column out
   */
  String fill(
      String rows,
      Function<Field, String> name,
      Function<Field, String> omitted,
      boolean onlyInserts) {
    List<String> first = new ArrayList<>();
    List<String> derived = new ArrayList<>();
    for (Field column : definition.schema().fields()) {
      ComputedColumn computed = ComputedColumn.of(column).orElse(null);
      if (computed == null || VoidColumns.isVoid(column)) {
        continue;
      }
      String when = omitted.apply(column);
      boolean refusesGiven = onlyInserts && isAlwaysNumbered(column);
      if (when.equals(NEVER) && !refusesGiven) {
        continue;
      }
      String value = value(column, computed, name, when);
      if (!when.equals(ALWAYS)) {
        value =
            "CASE WHEN %s THEN %s ELSE %s END"
                .formatted(
                    when,
                    value,
                    refusesGiven
                        ? "error(" + string(notInsertable(column)) + ")"
                        : name.apply(column));
      }
      (computed instanceof Generated ? derived : first).add(value + " AS " + name.apply(column));
    }
    return replacing(replacing(rows, first), derived);
  }

  private static String replacing(String rows, List<String> columns) {
    return columns.isEmpty()
        ? rows
        : "FROM (" + rows + "\n) SELECT * REPLACE (" + String.join(", ", columns) + ")";
  }

  private String value(
      Field column, ComputedColumn computed, Function<Field, String> name, String when) {
    if (computed instanceof Identity identity) {
      return numbered(column, identity, name.apply(column), when);
    }
    String spark =
        computed instanceof Generated generated
            ? generated.expression()
            : ((Default) computed).expression();
    var scope = new SparkExpression.Scope(definition.schema(), WallClocks.of(session).zone(), name);
    try {
      SparkExpression value = SparkExpression.of(spark, scope, column.type());
      return new Conversion(WallClocks.UTC)
          .value(
              DuckType.parse(value.type().sql()),
              column.declaredType().mapFields(Field::unmapped),
              value.sql(),
              column.name());
    } catch (UntranslatableException e) {
      throw RowRules.refusal(
          (computed instanceof Generated ? "generated column " : "a default for column ")
              + column.name(),
          spark,
          e);
    }
  }

  private static String numbered(Field column, Identity identity, String given, String when) {
    String next = "'" + identity.next() + "'::HUGEINT";
    String step = "'" + identity.step() + "'::HUGEINT";
    String index = "row_number() OVER () - 1";
    if (!when.equals(ALWAYS)) {
      // They start beyond the values that other rows of the same write give.
      index =
          "count(*) FILTER (%s) OVER (ROWS UNBOUNDED PRECEDING) - 1 + greatest(0, (%s(%s) OVER () - %s + %s) // %5$s)"
              .formatted(when, identity.step() > 0 ? "max" : "min", given, next, step);
    }
    return "coalesce(TRY_CAST(%s + %s * (%s) AS BIGINT), error(%s))"
        .formatted(
            next,
            step,
            index,
            string(
                "Identity column "
                    + column.name()
                    + " has run out of values: the next would overflow a BIGINT."));
  }
}
