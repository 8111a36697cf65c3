package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.Delete;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.ParsedStatement.Merge;
import io.tealrun.internal.sql.ParsedStatement.Update;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A statement as a query that names the same things, because DuckDB hands over the syntax tree of a
 * query only. It maps positions in that tree back to the statement.
 */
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

  private final Statement statement;
  private final Edits edits;

  /** Added to an offset in {@link #statement}, this gives the offset in the whole statement. */
  private final int shift;

  private String text = "";
  private byte[] bytes = {};

  private QueryForm(Statement whole, Statement part) {
    this.statement = part;
    this.edits = new Edits(part);
    this.shift = part.offsetIn(whole);
  }

  /** Empty if the statement holds no query. */
  static Optional<QueryForm> of(Statement whole) {
    ParsedStatement parsed = whole.parsed().unexplained();
    if (parsed instanceof Merge) {
      var form = new QueryForm(whole, parsed.statement());
      form.rewriteMerge();
      return Optional.of(form);
    } else if (parsed instanceof Insert || parsed instanceof Update || parsed instanceof Delete) {
      var form = new QueryForm(whole, parsed.statement());
      form.edits
          .insert(0, "WITH tealrun_change AS (")
          .insert(form.statement.text().length(), ") SELECT 1");
      return Optional.of(form);
    }
    Optional<QueryForm> form =
        (parsed instanceof CopyTo copy ? Optional.of(copy.rows()) : parsed.query())
            .map(query -> new QueryForm(whole, query));
    if (parsed instanceof CreateMacro macro) {
      form.ifPresent(body -> body.joinOverloads(!macro.returnsTable()));
    } else if (parsed instanceof CreateTable) {
      form.ifPresent(QueryForm::dropWithData);
    }
    return form;
  }

  /** The bodies of a macro's overloads become one select list, or one union. */
  private void joinOverloads(boolean scalar) {
    var in = new TokenCursor(statement.tokens());
    boolean union = false;
    while (in.skipPast(",")) {
      int comma = statement.tokens().get(in.position() - 1).offset();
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
      int with = statement.tokens().get(in.position() - 1).offset();
      if ((in.accept("DATA") || in.accept("NO", "DATA")) && in.atEnd()) {
        edits.replace(with, statement.text().length(), "");
      }
    }
  }

  /** The query to parse. */
  String text() {
    text = edits.apply().text();
    bytes = text.getBytes(StandardCharsets.UTF_8);
    return text;
  }

  /** Where a node of the tree of {@link #text} starts in the statement; -1 if that is not known. */
  int offsetOf(JsonNode node) {
    JsonNode location = node.path("query_location");
    if (!location.canConvertToInt() || location.asInt() >= bytes.length) {
      return -1;
    }
    // DuckDB counts bytes.
    int offset =
        bytes.length == text.length()
            ? location.asInt()
            : new String(bytes, 0, location.asInt(), StandardCharsets.UTF_8).length();
    int origin = edits.origin(offset);
    return origin < 0 ? -1 : origin + shift;
  }

  /** Makes each {@code PIVOT t ON a USING b} {@code FROM t SELECT a, b}; false if there is none. */
  boolean rewritePivots() {
    String before = text();
    List<Token> tokens = statement.tokens();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).is("PIVOT") || tokens.get(i).is("PIVOT_WIDER")) {
        pivot(
            new TokenCursor(tokens.subList(i, tokens.size())),
            isClause(tokens.subList(i + 1, tokens.size())));
      }
    }
    return !text().equals(before);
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

  private void pivot(TokenCursor in, boolean clause) {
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
        while (!in.accept("SET") && Stream.of(ACTION_WORDS).anyMatch(in::at)) {
          in.next();
        }
        in.accept("*");
        words = in.atEnd() || in.at("WHEN") || in.at("RETURNING") ? " " : ", ";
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
