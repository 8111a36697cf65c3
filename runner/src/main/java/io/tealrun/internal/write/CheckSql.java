package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.Statement;
import java.util.Optional;

/** The SQL by which DuckDB finds the rows of a subject that fail a check. */
record CheckSql(RowChecks checks, RowChecks.Subject subject) {
  /** What conditions call the row that they judge. */
  static final String ROW = "tealrun__checked";

  /** Empty if every row passes. */
  Optional<BadRows> badRows(Check check) {
    return BadRows.find(subject.session(), query(check));
  }

  private Statement query(Check check) {
    if (check.condition() instanceof Check.Unique unique) {
      return repeatedKeys(unique);
    } else if (check.condition() instanceof Check.Sql) {
      return written(check);
    }
    return sql("FROM %s %s WHERE %s".formatted(RowChecks.RESULT, ROW, badIf(check)));
  }

  /** The user's own query in a sql check. */
  Statement written(Check check) {
    Statement query = checks.statement(check);
    return subject.target().isEmpty()
        ? query
        : SparkStrings.inCheck(subject.session(), subject.schema(), query);
  }

  private Statement repeatedKeys(Check.Unique unique) {
    String key =
        unique.columns().stream()
            .map(name -> comparable("", column("unique", name)) + " AS " + identifier(name))
            .collect(joining(", "));
    String known =
        unique.columns().stream()
            .map(name -> identifier(column("unique", name).name()) + " IS NOT NULL")
            .collect(joining(" AND "));
    return sql(
        "SELECT %s, count(*) AS times FROM %s WHERE %s GROUP BY ALL HAVING count(*) > 1"
            .formatted(key, subject.unique().mayRepeatIn(unique), known));
  }

  /** The condition on which the row {@link #ROW} fails not_null, accepted_values or references. */
  String badIf(Check check) {
    if (check.condition() instanceof Check.NotNull notNull) {
      return notNull.columns().stream()
          .map(name -> identifier(column("not_null", name).name()) + " IS NULL")
          .collect(joining(" OR "));
    } else if (check.condition() instanceof Check.AcceptedValues accepted) {
      return isNotAccepted(accepted);
    }
    return ForeignKey.of(check).orElseThrow().isBrokenIf(subject, checks.statement(check));
  }

  private String isNotAccepted(Check.AcceptedValues check) {
    Column column = column("accepted_values", check.column());
    Optional<Field> stored = subject.schema().field(column.name());
    stored.ifPresent(
        field -> Collations.checkComparable(field, "accepted_values", Collations.USE_SQL_CHECK));
    Optional<BoundedString> padding = stored.flatMap(Field::charType);
    return AcceptedValues.of(column, check.values()).stream()
        .map(value -> padding.isPresent() ? padding.get().comparable(value.toString()) : value)
        .map(Literals::of)
        .collect(joining(", ", comparable("", column) + " NOT IN (", ")"));
  }

  private Column column(String option, String name) {
    return RowChecks.column(subject.columns(), option, name);
  }

  /** The SQL of a column's value, free of any collation that a query gave it. */
  static String comparable(String prefix, Column column) {
    String value = prefix + identifier(column.name());
    return column.type().equals("VARCHAR") ? Collations.bytewise(value) : value;
  }

  private static Statement sql(String text) {
    return new Statement("A check", 1, text);
  }
}
