package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.Explain;
import io.tealrun.internal.sql.ParsedStatement.Query;
import io.tealrun.internal.sql.TableStatement.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Takes CREATE TABLE and INSERT apart. A clause that it does not know is refused, never ignored.
 */
final class TableStatementReader {
  private static final String[] CONSTRAINTS = {
    "NOT",
    "NULL",
    "PRIMARY",
    "FOREIGN",
    "UNIQUE",
    "CHECK",
    "CONSTRAINT",
    "REFERENCES",
    "DEFAULT",
    "GENERATED",
    "AS",
    "COLLATE",
    "USING"
  };
  private static final String USE_MERGE = "Use a task or saveAsTable in mode merge, with a key.";

  private final Statement statement;
  private final TokenCursor in;

  TableStatementReader(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
    if (statement.parsed() instanceof Explain) {
      throw refusal("A write to a lakehouse table cannot be explained. Explain its query.");
    }
  }

  TableStatement create(CreateTable create) {
    Action action =
        switch (create.onConflict()) {
          case ERROR -> Action.CREATE;
          case REPLACE -> Action.REPLACE;
          case IGNORE -> Action.CREATE_IF_ABSENT;
        };
    in.skipPast("TABLE");
    if (in.accept("IF", "NOT", "EXISTS") && action == Action.REPLACE) {
      throw refusal("Say OR REPLACE or IF NOT EXISTS, not both.");
    }
    in.dottedName();
    if (create.query().isEmpty() && !in.at("AS")) {
      return definitions(action);
    }
    List<String> columns = in.at("(") ? names() : List.of();
    expect("AS");
    return new TableStatement(action, columns, query());
  }

  TableStatement insert() {
    int start = in.peek().offset();
    boolean leadingWith = in.at("WITH");
    while (!in.at("INSERT", "INTO") && !in.at("INSERT", "OR")) {
      in.skip();
      start = peek().offset();
    }
    if (!in.accept("INSERT", "INTO")) {
      throw refusal("INSERT OR … cannot write a lakehouse table. " + USE_MERGE);
    }
    in.dottedName();
    if (in.accept("AS")) {
      in.dottedName();
    }
    boolean byName = in.accept("BY", "NAME");
    in.accept("BY", "POSITION");
    List<String> columns =
        !byName && in.at("(") && !StatementParser.atQuery(in) ? names() : List.of();
    Statement query = query();
    if (leadingWith) {
      // A query takes one WITH, so one that has its own becomes a subquery.
      boolean nested = in.atAny("WITH", "(");
      query =
          new Edits(statement)
              .replace(start, in.peek().offset(), nested ? " FROM (" : " ")
              .insert(statement.text().length(), nested ? ")" : "")
              .apply();
    }
    refuseTrailingClauses();
    return new TableStatement(byName ? Action.INSERT_BY_NAME : Action.INSERT, columns, query);
  }

  private void refuseTrailingClauses() {
    while (!in.atEnd()) {
      if (in.at("ON", "CONFLICT", "(")
          || in.at("ON", "CONFLICT", "DO")
          || in.at("ON", "CONFLICT", "ON")) {
        throw refusal("ON CONFLICT cannot write a lakehouse table. " + USE_MERGE);
      } else if (in.at("RETURNING")) {
        throw refusal(
            "RETURNING cannot be used on a lakehouse table. Append with a plain INSERT, then query the table.");
      } else if (!in.acceptAny("AS", ".") || !in.atEnd()) {
        in.skip();
      }
    }
  }

  /** Turns {@code (a INT NOT NULL, …)} into a query with those columns and no rows. */
  private TableStatement definitions(Action action) {
    List<String> values = new ArrayList<>();
    List<String> notNull = new ArrayList<>();
    expect("(");
    Map<String, Statement> checks = new HashMap<>();
    do {
      if (!acceptCheck("check", checks)) {
        refuseConstraint();
        String name = name();
        values.add("CAST(NULL AS " + type(name) + ") AS " + Quote.identifier(name));
        do {
          if (in.accept("NOT", "NULL")) {
            notNull.add(name);
          } else {
            in.accept("NULL");
          }
        } while (acceptCheck(name.toLowerCase(Locale.ROOT) + "_check", checks));
      }
      refuseConstraint();
    } while (in.accept(",") && !in.at(")"));
    expect(")");
    if (!in.atEnd()) {
      throw unexpected("the end of the statement");
    }
    return new TableStatement(
        action,
        List.of(),
        Optional.of(List.copyOf(notNull)),
        Map.copyOf(checks),
        statement.withText("SELECT " + String.join(", ", values) + " LIMIT 0"));
  }

  /** A CHECK without a name gets {@code fallback}, numbered if that is taken. */
  private boolean acceptCheck(String fallback, Map<String, Statement> checks) {
    if (!in.atAny("CONSTRAINT", "CHECK")) {
      return false;
    }
    String name = fallback;
    for (int number = 2; checks.containsKey(name); number++) {
      name = fallback + number;
    }
    if (in.accept("CONSTRAINT")) {
      name = ConstraintStatement.name(statement, in);
    }
    if (checks.put(name, ConstraintStatement.check(statement, in)) != null) {
      throw refusal("Two constraints are named " + name + ".");
    }
    return true;
  }

  private String type(String column) {
    int start = peek().offset();
    while (!in.atEnd() && !in.atAny(",", ")") && !in.atAny(CONSTRAINTS)) {
      in.skip();
    }
    if (in.previous().offset() < start) {
      throw refusal("Column " + column + " needs a type.");
    }
    return statement.text().substring(start, in.previous().end());
  }

  private void refuseConstraint() {
    if (in.atAny(CONSTRAINTS)) {
      throw refusal(
          in.peek().text()
              + " would not be kept: a lakehouse table's columns take a type, NOT NULL and CHECK only. Use a task's checks, or mode merge for a key.");
    }
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    expect("(");
    do {
      names.add(name());
    } while (in.accept(",") && !in.at(")"));
    expect(")");
    return List.copyOf(names);
  }

  private String name() {
    if (!peek().isName()) {
      throw unexpected("a column's name");
    }
    return in.next().unquoted();
  }

  private Statement query() {
    Statement query = statement.from(peek().offset());
    if (!(query.parsed() instanceof Query)) {
      throw unexpected("a query or VALUES");
    }
    return query;
  }

  private void expect(String word) {
    if (!in.accept(word)) {
      throw unexpected(word);
    }
  }

  private Token peek() {
    if (in.atEnd()) {
      throw refusal("The statement ends too early.");
    }
    return in.peek();
  }

  private QueryException unexpected(String wanted) {
    return refusal(
        "Expected "
            + wanted
            + " but found "
            + peek().text()
            + ". Options such as partition_by need a task or saveAsTable.");
  }

  private QueryException refusal(String reason) {
    return new QueryException(statement.place(in.atEnd() ? 0 : in.peek().offset()) + ": " + reason);
  }
}
