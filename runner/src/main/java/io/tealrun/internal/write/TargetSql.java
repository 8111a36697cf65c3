package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.TargetUses;
import java.util.List;
import java.util.function.BinaryOperator;

/** Puts a view with row positions in a FROM clause, under the name of a statement's target. */
final class TargetSql {
  private final String alias;
  private final List<Field> columns;
  private final boolean hidesPositions;

  TargetSql(RowStatement statement, RowWriter writer) {
    this.alias = identifier(statement.alias());
    this.columns = writer.definition().schema().fields();
    this.hidesPositions =
        !(statement.parsed() instanceof ParsedStatement.Truncate)
            && TargetUses.includeWholeRow(statement, new DuckParser(writer.session().duckdb()));
  }

  /** Where a row is used whole, its position must be no part of it, though that is slower. */
  String of(String view) {
    if (!hidesPositions) {
      return view + " AS " + alias;
    }
    return "(%s AS tealrun__row(%s) CROSS JOIN LATERAL (SELECT %s) AS %s)"
        .formatted(
            view,
            each((name, hidden) -> hidden),
            each((name, hidden) -> hidden + " AS " + name),
            alias);
  }

  private String each(BinaryOperator<String> sql) {
    return columns.stream()
        .map(
            column ->
                sql.apply(
                    identifier(column.name()), identifier("tealrun__row_" + column.name() + "_")))
        .collect(joining(", "));
  }
}
