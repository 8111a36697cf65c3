package io.tealrun.internal.lineage;

import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rewrites what DuckDB's parser will not hand over as a query that names the same things. */
final class QueryForm {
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

  private QueryForm() {}

  /** The query to parse; empty if the statement holds none. */
  static Optional<Statement> of(Command command) {
    Statement statement = command.statement();
    if (command.kind() != Command.Kind.INSERT && command.kind() != Command.Kind.CHANGE) {
      return command.query();
    } else if (Stream.of("ALTER", "COMMENT", "TRUNCATE", "COPY")
        .anyMatch(statement.tokens().get(0)::is)) {
      return Optional.empty();
    }
    return Optional.of(
        merge(statement)
            .orElseGet(
                () ->
                    statement.withText(
                        "WITH tealrun_change AS (" + statement.text() + ") SELECT 1")));
  }

  /** Each {@code PIVOT t ON a USING b} becomes {@code FROM t SELECT a, b}. */
  static Statement withoutPivots(Statement query) {
    List<Token> tokens = query.tokens();
    var edits = new Edits(query);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).is("PIVOT") || tokens.get(i).is("PIVOT_WIDER")) {
        pivot(
            new TokenCursor(tokens.subList(i, tokens.size())),
            edits,
            isClause(tokens.subList(i + 1, tokens.size())));
      }
    }
    return edits.apply();
  }

  /** Whether these tokens follow PIVOT in {@code FROM t PIVOT (a FOR b IN …)}. */
  private static boolean isClause(List<Token> tokens) {
    var in = new TokenCursor(tokens);
    boolean bracket = in.accept("(");
    while (bracket && !in.atEnd() && !in.at(")") && !in.at("FOR")) {
      in.skip();
    }
    return bracket && in.at("FOR");
  }

  private static void pivot(TokenCursor in, Edits edits, boolean clause) {
    Token pivot = in.next();
    Token on = null;
    Token using = null;
    while (!clause
        && !in.atEnd()
        && Stream.of(")", "UNION", "EXCEPT", "INTERSECT").noneMatch(in::at)) {
      Token token = in.skip();
      if (token.is("ON")) { // Any earlier ON or USING belonged to a join.
        on = token;
        using = null;
      } else if (token.is("USING")) {
        using = token;
      }
    }
    if (on != null) {
      edits.replace(pivot.offset(), pivot.end(), "FROM").replace(on.offset(), on.end(), "SELECT");
      if (using != null) {
        edits.replace(using.offset(), using.end(), ",");
      }
    }
  }

  /** A MERGE becomes a join that selects the expressions of its WHEN clauses. */
  private static Optional<Statement> merge(Statement statement) {
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd() && !in.at("MERGE", "INTO")) {
      in.skip();
    }
    if (in.atEnd()) {
      return Optional.empty();
    }
    var edits = new Edits(statement).replace(in.next().offset(), in.next().end(), "FROM");
    boolean joined = false;
    boolean selecting = false;
    while (!in.atEnd()) {
      int start = in.peek().offset();
      String text;
      if (!joined && in.accept("USING")) {
        joined = true;
        text = " JOIN ";
      } else if (in.accept("WHEN", "MATCHED") || in.accept("WHEN", "NOT", "MATCHED")) {
        if (in.accept("BY")) {
          in.acceptAny("SOURCE", "TARGET");
        }
        text = selecting ? ", true " : " SELECT true ";
        selecting = true;
      } else if (Stream.of("UPDATE", "DELETE", "INSERT", "DO", "ERROR")
          .anyMatch(action -> in.at("THEN", action))) {
        in.next();
        while (!in.accept("SET") && Stream.of(ACTION_WORDS).anyMatch(in::at)) {
          in.next();
        }
        in.accept("*");
        text = in.atEnd() || in.at("WHEN") || in.at("RETURNING") ? " " : ", ";
      } else if (selecting && in.acceptAny("VALUES", "RETURNING")) {
        text = ", ";
      } else {
        in.skip();
        continue;
      }
      edits.replace(start, in.atEnd() ? statement.text().length() : in.peek().offset(), text);
    }
    return Optional.of(edits.apply());
  }
}
