package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.RowStatement.Clause;
import io.tealrun.internal.sql.RowStatement.Expressions;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.write.ColumnScope.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Fits the SQL of a write to the CHAR(n) and collated columns of the tables that it names, so that
 * it does not change other rows than Spark would. {@link StringComparisons} has the rules.
 */
final class SparkStrings {
  /** Makes a predicate a query. Binding it parses the same text, so DuckDB is asked once. */
  static final String QUERY_START = "FROM " + RowChecks.RESULT + " WHERE ";

  private final Catalog names;
  private final DuckParser parser;
  private final Statement statement;
  private final String subject;
  private final Map<String, Relation> tables = new HashMap<>();

  /** {@code own} has the columns of {@link RowChecks#RESULT}, which stands for the table's rows. */
  private SparkStrings(LakehouseSession session, Struct own, Statement statement, String subject) {
    this.names = session.names();
    this.parser = new DuckParser(session.duckdb());
    this.statement = statement;
    this.subject = subject;
    tables.put(RowChecks.RESULT, Relation.of(own));
    // A predicate without a subquery is not worth another parse.
    if (!statement.text().startsWith(QUERY_START)
        || statement.from(QUERY_START.length()).hasAny("FROM", "TABLE", "PIVOT", "UNPIVOT")) {
      tables.putAll(new NamedRelations(session).readBy(statement));
    }
  }

  /** A predicate on the rows of a table with that schema. */
  static Statement inPredicate(LakehouseSession session, Struct schema, Statement where) {
    var strings =
        new SparkStrings(
            session, schema, where.withText(QUERY_START + where.text()), where.place() + ": where");
    return areOrdinary(strings.tables)
        ? where
        : where.withText(strings.fit(QUERY_START, where.text(), ""));
  }

  /** A write's delete_when, whose columns are whatever its query has taken from other tables. */
  static Statement inDeleteWhen(LakehouseSession session, Statement query, Statement when) {
    if (session.mayHideSparkText(query)) {
      throw new QueryException(
          when.place()
              + ": delete_when cannot tell which of its columns are CHAR(n) or collated, because the query computes SQL or a table's name. Name the table in the query itself.");
    }
    var strings =
        new SparkStrings(session, RowChecks.NO_TABLE, query, when.place() + ": delete_when");
    if (areOrdinary(strings.tables)) {
      return when;
    }
    query
        .syntaxTree(strings.parser)
        .ifPresent(
            tree ->
                strings.tables.put(
                    RowChecks.RESULT, ColumnScope.of(strings.tables).result(tree.root())));
    return when.withText(strings.fit(QUERY_START, when.text(), ""));
  }

  /** The query of a check, whose {@code $result} has that schema. */
  static Statement inCheck(LakehouseSession session, Struct schema, Statement query) {
    var strings = new SparkStrings(session, schema, query, query.place() + ": The check");
    return areOrdinary(strings.tables) ? query : query.withText(strings.fit("", query.text(), ""));
  }

  /** A statement that changes a table with that schema. */
  static RowStatement inStatement(LakehouseSession session, Struct schema, RowStatement parts) {
    Statement whole = parts.parsed().statement();
    var strings = new SparkStrings(session, schema, whole, whole.place() + ": The statement");
    return areOrdinary(strings.tables) ? parts : strings.fit(parts);
  }

  /** Whether all their strings compare by their bytes. */
  static boolean areOrdinary(Map<String, Relation> tables) {
    return tables.values().stream()
        .flatMap(table -> table.columns().stream())
        .flatMap(column -> Stream.concat(Stream.of(column), column.type().allFields()))
        .noneMatch(field -> field.collation().isPresent() || field.charType().isPresent());
  }

  /** Each part is read in a query that has just the tables which it can see. */
  private RowStatement fit(RowStatement parts) {
    String with = parts.with();
    String target = RowChecks.RESULT + " AS " + Quote.identifier(parts.alias());
    String both = target + parts.source().map(source -> ", " + source).orElse("");
    String joined = parts.isMerge() ? target + " JOIN " + parts.source().orElseThrow() : both;
    List<Clause> clauses =
        parts.clauses().stream()
            .map(
                clause ->
                    fit(
                        clause,
                        with,
                        switch (clause.match()) {
                          case MATCHED -> both;
                          case NOT_MATCHED -> parts.source().orElseThrow();
                          case NOT_MATCHED_BY_SOURCE -> target;
                        }))
            .toList();
    return new RowStatement(
        parts.parsed(),
        fit("", with, "SELECT 1"),
        parts.alias(),
        parts.source().map(source -> fit(with + "FROM ", source, "")),
        fit(with + "FROM " + joined + " ", parts.condition(), ""),
        clauses,
        parts.returning().map(list -> fit(with + "SELECT ", list, " FROM " + target)));
  }

  private Clause fit(Clause clause, String with, String from) {
    String before = with + "SELECT (";
    String after = ") FROM " + from;
    UnaryOperator<String> stored =
        sql -> sql.equals(Expressions.DEFAULT) ? sql : fit(before, sql, after, /* stored= */ true);
    return new Clause(
        clause.match(),
        clause.condition().map(sql -> fit(before, sql, after)),
        clause.action(),
        clause.values() instanceof Expressions values
            ? new Expressions(values.columns(), values.sql().stream().map(stored).toList())
            : clause.values());
  }

  private String fit(String before, String part, String after) {
    return fit(before, part, after, /* stored= */ false);
  }

  /**
   * A part of a query, with its literals padded. It is {@code stored} if it is a column's new
   * value.
   */
  private String fit(String before, String part, String after, boolean stored) {
    Statement query = statement.withText(before + part + after);
    SyntaxTree tree = query.syntaxTree(parser).orElseThrow(() -> unparsed(query));
    var edits = new Edits(statement.withText(part));
    new StringComparisons(subject, names)
        .paddedLiterals(tree.root(), ColumnScope.of(tables), stored)
        .forEach(
            (literal, text) -> {
              int start = tree.startOf(literal) - before.length();
              if (start >= 0 && start < part.length()) {
                edits.replace(start, tree.endOf(literal) - before.length(), Quote.string(text));
              }
            });
    return edits.apply().text();
  }

  private QueryException unparsed(Statement query) {
    return new QueryException(
        "%s reads CHAR(n) or collated columns, and it is not clear how it compares them. %s"
            .formatted(
                subject,
                parser.syntaxError(query).orElse("Put a part of it in a temporary table.")));
  }
}
