package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.RowStatement.Action;
import io.tealrun.internal.sql.RowStatement.Clause;
import io.tealrun.internal.sql.RowStatement.Expressions;
import io.tealrun.internal.sql.RowStatement.Match;
import io.tealrun.internal.sql.RowStatement.SourceColumns;
import io.tealrun.internal.sql.RowStatement.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds where the parts of a {@link RowStatement} begin and end. DuckDB judges the syntax, but a
 * clause that this does not know is refused, never ignored.
 */
final class RowStatementReader {
  private final Statement statement;
  private final TokenCursor in;
  private final Token keyword;
  private final int targetStart;
  private final int targetEnd;
  private final String alias;

  /** Reads as far as the end of the target's alias. */
  RowStatementReader(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
    if (in.at("WITH")) {
      while (!in.skip().is(")") || !in.atAny("UPDATE", "DELETE", "MERGE")) {}
    }
    keyword = in.next();
    in.acceptAny("FROM", "INTO", "TABLE");
    targetStart = peek().offset();
    List<String> name = in.dottedName();
    if (name.isEmpty()) {
      throw unexpected();
    }
    boolean aliased =
        !keyword.is("TRUNCATE")
            && (in.accept("AS")
                || (!in.atEnd()
                    && in.peek().isName()
                    && !in.atAny("SET", "USING", "WHERE", "RETURNING")));
    alias = aliased ? next().unquoted() : name.get(name.size() - 1);
    targetEnd = in.previous().end();
  }

  Statement retargeted(String table) {
    String as = keyword.is("TRUNCATE") ? "" : " AS " + Quote.identifier(alias);
    return new Edits(statement).replace(targetStart, targetEnd, " " + table + as + " ").apply();
  }

  RowStatement read() {
    List<Clause> clauses = new ArrayList<>();
    Optional<String> source;
    String condition;
    if (keyword.is("MERGE")) {
      expect("USING");
      source = Optional.of(mergeSource());
      condition = upTo("WHEN");
      while (in.accept("WHEN")) {
        clauses.add(whenClause());
      }
    } else {
      boolean updates = keyword.is("UPDATE");
      Values values = updates ? updatedValues() : Expressions.NONE;
      clauses.add(
          new Clause(
              Match.MATCHED, Optional.empty(), updates ? Action.UPDATE : Action.DELETE, values));
      source =
          in.acceptAny("FROM", "USING")
              ? Optional.of(upTo("WHERE", "RETURNING"))
              : Optional.empty();
      condition = in.at("WHERE") ? upTo("RETURNING") : "";
    }
    Optional<String> returning = in.accept("RETURNING") ? Optional.of(upTo()) : Optional.empty();
    if (!in.atEnd()) {
      throw unexpected();
    }
    String with = statement.text().substring(0, keyword.offset());
    return new RowStatement(
        statement.parsed(), with, alias, source, condition, List.copyOf(clauses), returning);
  }

  /** It is read once into a table, which can stand for one name only. */
  private String mergeSource() {
    String source = upTo("ON", "USING", "JOIN");
    if (in.at("JOIN") || !in.atAny("ON", "USING") || in.at("USING", "SAMPLE")) {
      throw refusal("Put the source of this MERGE in a subquery, as in USING (SELECT …) AS s.");
    }
    return source;
  }

  private Clause whenClause() {
    Match match = Match.MATCHED;
    if (in.accept("NOT", "MATCHED", "BY", "SOURCE")) {
      match = Match.NOT_MATCHED_BY_SOURCE;
    } else if (in.accept("NOT", "MATCHED")) {
      in.accept("BY", "TARGET");
      match = Match.NOT_MATCHED;
    } else {
      expect("MATCHED");
    }
    Optional<String> condition = in.accept("AND") ? Optional.of(upTo("THEN")) : Optional.empty();
    expect("THEN");
    if (in.accept("UPDATE")) {
      return new Clause(match, condition, Action.UPDATE, updatedValues());
    } else if (in.accept("INSERT")) {
      return new Clause(match, condition, Action.INSERT, insertedValues());
    } else if (in.accept("DELETE")) {
      return new Clause(match, condition, Action.DELETE, Expressions.NONE);
    } else if (in.accept("DO", "NOTHING")) {
      return new Clause(match, condition, Action.NOTHING, Expressions.NONE);
    }
    expect("ERROR");
    String message = upTo("WHEN", "RETURNING");
    return new Clause(
        match,
        condition,
        Action.ERROR,
        new Expressions(List.of(), message.isEmpty() ? List.of() : List.of(message)));
  }

  private Values updatedValues() {
    if (in.accept("SET", "*") || !in.accept("SET")) {
      return sourceColumns();
    }
    List<String> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    do {
      boolean several = in.at("(");
      columns.addAll(several ? list(() -> next().unquoted()) : List.of(next().unquoted()));
      expect("=");
      if (several) {
        in.accept("ROW");
        values.addAll(list(() -> value(",", ")")));
      } else {
        values.add(value(",", "FROM", "WHERE", "WHEN", "RETURNING"));
      }
    } while (in.accept(",") && !in.atEnd() && !in.atAny("FROM", "WHERE", "WHEN", "RETURNING"));
    if (columns.size() != values.size()) {
      throw refusal("Give each column a value of its own, as in SET a = 1, b = 2.");
    }
    return new Expressions(columns, values);
  }

  private Values insertedValues() {
    if (in.accept("DEFAULT", "VALUES")) {
      return Expressions.NONE;
    } else if (!in.atAny("(", "VALUES")) {
      return sourceColumns();
    }
    List<String> columns = in.at("(") ? list(() -> next().unquoted()) : List.of();
    expect("VALUES");
    return new Expressions(columns, list(() -> value(",", ")")));
  }

  private Values sourceColumns() {
    boolean byName = in.accept("BY", "NAME");
    in.accept("BY", "POSITION");
    in.accept("*");
    return new SourceColumns(byName);
  }

  private List<String> list(Supplier<String> item) {
    List<String> items = new ArrayList<>();
    expect("(");
    do {
      items.add(item.get());
    } while (in.accept(",") && !in.at(")"));
    expect(")");
    return items;
  }

  private String value(String... stops) {
    String value = upTo(stops);
    return value.matches("(?i)[(\\s]*DEFAULT[)\\s]*") ? Expressions.DEFAULT : value;
  }

  /** The text before the next of these keywords that is no part of an expression. */
  private String upTo(String... stops) {
    int start = in.position();
    for (int cases = 0; !in.atEnd(); in.skip()) {
      if (in.previous().is(".") && in.peek().isName()) {
        continue;
      }
      if (in.at("CASE")) {
        cases++;
      } else if (cases > 0) {
        cases -= in.at("END") ? 1 : 0;
      } else if (in.atAny(stops) && !(in.at("FROM") && in.previous().is("DISTINCT"))) {
        break;
      }
    }
    return statement.textOf(statement.tokens().subList(start, in.position()));
  }

  private void expect(String word) {
    if (!in.accept(word)) {
      throw unexpected();
    }
  }

  private Token next() {
    peek();
    return in.next();
  }

  private Token peek() {
    if (in.atEnd()) {
      throw refusal("The statement ends too early.");
    }
    return in.peek();
  }

  private QueryException unexpected() {
    return refusal(peek().text() + " cannot be used here on a lakehouse table.");
  }

  private QueryException refusal(String reason) {
    return new QueryException(statement.place(in.atEnd() ? 0 : in.peek().offset()) + ": " + reason);
  }
}
