package io.tealrun.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Turns Spark's {@code t VERSION AS OF 3 x}, which DuckDB cannot parse, into {@code t x AT (VERSION
 * => 3)}. Every line stays where it was.
 */
final class AsOfClauses {
  private static final Pattern AS_OF = Pattern.compile("(?i)AS\\s+OF\\b");

  /** The keywords that can follow a table, and so are not its alias. */
  private static final String[] AFTER_TABLE =
      ("ANTI ASOF AT CROSS EXCEPT FETCH FOR FULL GROUP HAVING INNER INTERSECT JOIN LEFT LIMIT"
              + " NATURAL OFFSET ON ORDER PIVOT POSITIONAL QUALIFY RETURNING RIGHT SELECT SEMI"
              + " TABLESAMPLE UNION UNPIVOT USING WHEN WHERE WINDOW WITH")
          .split(" ", -1);

  private static final Pattern INTERVAL_UNIT =
      Pattern.compile("(?i)(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?");

  private final Statement statement;
  private final TokenCursor in;
  private final Edits edits;

  private AsOfClauses(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
    this.edits = new Edits(statement);
  }

  /** The statement's text in DuckDB's syntax. */
  static String translate(Statement statement) {
    // The version of a RESTORE is that statement's own clause.
    if (!AS_OF.matcher(statement.text()).find() || Token.at(statement.tokens(), 0).is("RESTORE")) {
      return statement.text();
    }
    var clauses = new AsOfClauses(statement);
    boolean found = false;
    for (int table : LikelyTables.in(statement.tokens())) {
      found |= clauses.translateAfter(table);
    }
    return found ? clauses.edits.apply().text() : statement.text();
  }

  private boolean translateAfter(int table) {
    in.moveTo(table);
    if (in.at("SELECT") || !skipName() || in.atEnd()) {
      return false;
    }
    int start = in.peek().offset();
    Optional<TableReference.Unit> unit = unit();
    int wordsEnd = in.previous().end();
    if (unit.isEmpty() || !skipExpression()) {
      return false;
    }
    int valueEnd = in.previous().end();
    List<Token> alias = alias();
    var moved = new StringBuilder();
    for (int i = 0; i < alias.size(); i++) {
      boolean joined = i > 0 && alias.get(i - 1).end() == alias.get(i).offset();
      moved.append(joined ? "" : " ").append(alias.get(i).text());
    }
    edits
        .replace(start, wordsEnd, (moved + " AT (" + unit.get() + " => ").stripLeading())
        .replace(valueEnd, in.previous().end(), ")");
    return true;
  }

  private Optional<TableReference.Unit> unit() {
    in.accept("FOR");
    if (in.accept("VERSION", "AS", "OF") || in.accept("SYSTEM_VERSION", "AS", "OF")) {
      return Optional.of(TableReference.Unit.VERSION);
    }
    return in.accept("TIMESTAMP", "AS", "OF") || in.accept("SYSTEM_TIME", "AS", "OF")
        ? Optional.of(TableReference.Unit.TIMESTAMP)
        : Optional.empty();
  }

  /** Passes a dotted name, parts of which may still be parameters. */
  private boolean skipName() {
    do {
      if (!atPartOfName() && !in.atString()) {
        return false;
      }
      do {
        in.next();
      } while (atPartOfName() && in.peek().offset() == in.previous().end());
    } while (in.accept("."));
    return true;
  }

  private boolean atPartOfName() {
    return !in.atEnd() && (in.peek().isName() || in.peek().kind() == Token.Kind.PARAMETER);
  }

  /** No keyword ends the value, so it ends where no operator continues it. */
  private boolean skipExpression() {
    do {
      if (!skipOperand()) {
        return false;
      }
    } while (in.acceptAny("+", "-", "*", "%")
        || in.accept("/", "/")
        || in.accept("/")
        || in.accept("|", "|")
        || in.accept(":", ":")
        || in.accept("AT", "TIME", "ZONE"));
    return true;
  }

  private boolean skipOperand() {
    in.acceptAny("-", "+", "$");
    boolean interval = in.accept("INTERVAL");
    if (in.atEnd() || in.atAny(",", ")") || in.atAny(AFTER_TABLE)) {
      return false;
    }
    if (in.skip().kind() == Token.Kind.WORD && (in.at("(") || in.atString() || in.at("?"))) {
      in.skip(); // A call's arguments, or the text of a typed literal.
    }
    if (interval && !in.atEnd() && INTERVAL_UNIT.matcher(in.peek().text()).matches()) {
      in.next();
    }
    return true;
  }

  private List<Token> alias() {
    int start = in.position();
    if ((in.accept("AS") || !in.atAny(AFTER_TABLE)) && skipName() && in.at("(")) {
      in.skip();
    }
    return statement.tokens().subList(start, in.position());
  }
}
