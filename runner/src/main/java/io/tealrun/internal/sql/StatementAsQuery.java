package io.tealrun.internal.sql;

import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.Delete;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.ParsedStatement.Merge;
import io.tealrun.internal.sql.ParsedStatement.Update;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rewrites a statement as a query that names the same things, only to have it parsed. DuckDB hands
 * over the syntax tree of nothing but a query, and not of one with a dynamic PIVOT. It takes an
 * INSERT, UPDATE or DELETE as a CTE, but no MERGE.
 */
final class StatementAsQuery {
  private static final String[] ACTION_WORDS = {
    "UPDATE",
    "DELETE",
    "INSERT",
    "SET",
    "BY",
    "NAME",
    "POSITION",
    "*",
    "DO",
    "NOTHING",
    "ERROR",
    "DEFAULT",
    "VALUES"
  };

  private final Statement statement;
  private final Edits edits;

  /** Added to an offset in {@link #statement}, this gives the offset in the whole statement. */
  private final int shift;

  private boolean pivots;

  private StatementAsQuery(Statement whole, Statement part) {
    this.statement = part;
    this.edits = new Edits(part);
    this.shift = part.offsetIn(whole);
    HistoryRequest.asQueries(part, edits);
  }

  /** Empty if the statement holds no query. */
  static Optional<StatementAsQuery> of(Statement whole) {
    ParsedStatement parsed = whole.parsed().unexplained();
    if (parsed instanceof Merge) {
      var form = new StatementAsQuery(whole, parsed.statement());
      form.rewriteMerge();
      return Optional.of(form);
    } else if (parsed instanceof Insert || parsed instanceof Update || parsed instanceof Delete) {
      var form = new StatementAsQuery(whole, parsed.statement());
      form.edits
          .insert(0, "WITH tealrun__change AS (")
          .insert(form.statement.text().length(), ") SELECT 1");
      return Optional.of(form);
    }
    Optional<StatementAsQuery> form =
        (parsed instanceof CopyTo copy ? Optional.of(copy.rows()) : parsed.query())
            .map(query -> new StatementAsQuery(whole, query));
    if (parsed instanceof CreateMacro macro) {
      form.ifPresent(body -> body.joinOverloads(!macro.returnsTable()));
    } else if (parsed instanceof CreateTable) {
      form.ifPresent(StatementAsQuery::dropWithData);
    }
    return form;
  }

  /** The bodies of a macro's overloads become one select list, or one union. */
  private void joinOverloads(boolean scalar) {
    var in = new TokenCursor(statement.tokens());
    boolean union = false;
    while (in.skipPast(",")) {
      int comma = in.previous().offset();
      if (in.at("(") && in.skip().is(")") && in.accept("AS")) {
        boolean table = in.accept("TABLE");
        // In the body of a table macro, a plain AS gives an alias.
        if (!in.atEnd() && (table || scalar)) {
          edits.replace(comma, in.peek().offset(), table ? ") UNION ALL (" : ", ");
          union |= table;
        }
      }
    }
    if (union) {
      edits.insert(0, "(").insert(statement.text().length(), ")");
    }
  }

  private void dropWithData() {
    var in = new TokenCursor(statement.tokens());
    while (in.skipPast("WITH")) {
      int with = in.previous().offset();
      if ((in.accept("DATA") || in.accept("NO", "DATA")) && in.atEnd()) {
        edits.replace(with, statement.text().length(), "");
      }
    }
  }

  /** The tree, with positions in the whole statement; empty if DuckDB gives none. */
  Optional<SyntaxTree> parse(QueryParser parser) {
    Optional<SyntaxTree> tree = parser.parse(edits.apply().text());
    if (tree.isEmpty()) {
      rewritePivots();
      tree = pivots ? parser.parse(edits.apply().text()) : tree;
    }
    return tree.map(query -> query.mapped(this::origin));
  }

  /** Whether {@link #parse} had to take out a PIVOT that lists no values. */
  boolean hasDynamicPivot() {
    return pivots;
  }

  private int origin(int offset) {
    int origin = edits.origin(offset);
    return origin < 0 ? -1 : origin + shift;
  }

  /** Makes each {@code PIVOT t ON a USING b} {@code FROM t SELECT a, b}. */
  private void rewritePivots() {
    List<Token> tokens = statement.tokens();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isAny("PIVOT", "PIVOT_WIDER")) {
        List<Token> rest = tokens.subList(i + 1, tokens.size());
        if (!isClause(rest)) {
          rewritePivot(tokens.get(i), new TokenCursor(rest));
        }
      }
    }
  }

  /** Whether these tokens follow PIVOT in {@code FROM t PIVOT (a FOR b IN …)}. */
  private static boolean isClause(List<Token> tokens) {
    var in = new TokenCursor(tokens);
    boolean bracket = in.accept("(");
    in.skipTo(")", "FOR");
    return bracket && in.at("FOR");
  }

  private void rewritePivot(Token pivot, TokenCursor in) {
    Token on = null;
    Token using = null;
    while (!in.atEnd() && !in.atAny(")", "UNION", "EXCEPT", "INTERSECT")) {
      Token token = in.skip();
      if (token.is("ON")) { // Any earlier ON or USING belonged to a join.
        on = token;
        using = null;
      } else if (token.is("USING")) {
        using = token;
      }
    }
    if (on != null) {
      pivots = true;
      edits.replace(pivot.offset(), pivot.end(), "FROM").replace(on.offset(), on.end(), "SELECT");
      if (using != null) {
        edits.replace(using.offset(), using.end(), ",");
      }
    }
  }

  /** A MERGE becomes a join that selects the expressions of its WHEN clauses. */
  private void rewriteMerge() {
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd() && !in.at("MERGE", "INTO")) {
      in.skip();
    }
    if (in.atEnd()) {
      return;
    }
    edits.replace(in.next().offset(), in.next().end(), "FROM");
    boolean joined = false;
    boolean selecting = false;
    while (!in.atEnd()) {
      int start = in.peek().offset();
      String words;
      if (!joined && in.accept("USING")) {
        joined = true;
        words = " JOIN ";
      } else if (in.accept("WHEN", "MATCHED") || in.accept("WHEN", "NOT", "MATCHED")) {
        if (in.accept("BY")) {
          in.acceptAny("SOURCE", "TARGET");
        }
        words = selecting ? ", true " : " SELECT true ";
        selecting = true;
      } else if (Stream.of("UPDATE", "DELETE", "INSERT", "DO", "ERROR")
          .anyMatch(action -> in.at("THEN", action))) {
        in.next();
        while (!in.accept("SET") && in.atAny(ACTION_WORDS)) {
          in.next();
        }
        in.accept("*");
        words = in.atEnd() || in.atAny("WHEN", "RETURNING") ? " " : ", ";
      } else if (selecting && in.acceptAny("VALUES", "RETURNING")) {
        words = ", ";
      } else {
        in.skip();
        continue;
      }
      edits.replace(start, in.atEnd() ? statement.text().length() : in.peek().offset(), words);
    }
  }
}
