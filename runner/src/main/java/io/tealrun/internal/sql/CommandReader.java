package io.tealrun.internal.sql;

import io.tealrun.internal.sql.Command.Kind;
import io.tealrun.internal.sql.Command.Modifier;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads just enough of a statement to make a {@link Command}. Judging its syntax is DuckDB's job.
 */
final class CommandReader {
  private static final Set<String> QUERY_STARTS =
      Set.of(
          "(",
          "SELECT",
          "FROM",
          "WITH",
          "VALUES",
          "TABLE",
          "PIVOT",
          "UNPIVOT",
          "PIVOT_WIDER",
          "PIVOT_LONGER",
          "DESCRIBE",
          "DESC",
          "SHOW",
          "SUMMARIZE");

  private final Statement statement;
  private final TokenCursor in;
  private final Set<Modifier> modifiers = EnumSet.noneOf(Modifier.class);

  CommandReader(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
  }

  Command read() {
    if (in.accept("WITH") && !skipToChange()) {
      return command(Kind.QUERY, List.of(), Optional.of(statement));
    }
    String first = in.next().text().toUpperCase(Locale.ROOT);
    return switch (first) {
      case "CREATE" -> create();
      case "DROP" -> objectCommand(Kind.DROP);
      case "ALTER" -> objectCommand(Kind.CHANGE);
      case "COMMENT" -> comment();
      case "INSERT" -> insert();
      case "UPDATE", "DELETE", "MERGE", "TRUNCATE" -> change();
      case "COPY" -> copy();
      case "EXPLAIN" -> explain();
      case "SET", "RESET" -> set(first);
      case "USE" -> plain(Kind.USE);
      case "ATTACH" -> plain(Kind.ATTACH);
      case "BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT" -> plain(Kind.TRANSACTION);
      default ->
          QUERY_STARTS.contains(first)
              ? command(Kind.QUERY, List.of(), Optional.of(statement))
              : plain(Kind.OTHER);
    };
  }

  /** Passes the CTEs of {@code WITH … INSERT} and the like; false if a query follows them. */
  private boolean skipToChange() {
    while (!in.atEnd() && !in.at("SELECT") && !in.at("FROM")) {
      if (in.skip().is(")") && Stream.of("INSERT", "UPDATE", "DELETE", "MERGE").anyMatch(in::at)) {
        return true;
      }
    }
    return false;
  }

  private Command create() {
    note(Modifier.OR_REPLACE, in.accept("OR", "REPLACE"));
    note(Modifier.TEMPORARY, in.acceptAny("TEMP", "TEMPORARY"));
    in.accept("RECURSIVE");
    Kind kind;
    if (in.accept("TABLE")) {
      kind = Kind.CREATE_TABLE;
    } else if (in.accept("VIEW")) {
      kind = Kind.CREATE_VIEW;
    } else if (in.acceptAny("MACRO", "FUNCTION")) {
      kind = Kind.CREATE_MACRO;
    } else {
      return plain(Kind.CREATE_OTHER);
    }
    note(Modifier.IF_NOT_EXISTS, in.accept("IF", "NOT", "EXISTS"));
    List<String> name = in.dottedName();
    in.skipPast("AS");
    boolean scalar = kind == Kind.CREATE_MACRO && !in.accept("TABLE");
    return command(kind, name, scalar ? restAsExpression() : rest());
  }

  private Command objectCommand(Kind kind) {
    if (!in.acceptAny("TABLE", "VIEW", "MACRO", "FUNCTION")) {
      return plain(Kind.OTHER);
    }
    in.accept("TABLE");
    note(Modifier.IF_EXISTS, in.accept("IF", "EXISTS"));
    return command(kind, in.dottedName(), Optional.empty());
  }

  private Command comment() {
    if (!in.accept("ON", "COLUMN")) {
      in.accept("ON");
      return objectCommand(Kind.CHANGE);
    }
    List<String> column = in.dottedName();
    return command(
        Kind.CHANGE, column.subList(0, Math.max(0, column.size() - 1)), Optional.empty());
  }

  private Command insert() {
    in.skipPast("INTO");
    List<String> name = in.dottedName();
    while (!in.atEnd() && !atQuery(in)) {
      in.skip();
    }
    return command(Kind.INSERT, name, rest());
  }

  static boolean atQuery(TokenCursor in) {
    return QUERY_STARTS.stream()
        .anyMatch(word -> in.at("(", word) || (!word.equals("(") && in.at(word)));
  }

  private Command change() {
    in.acceptAny("FROM", "INTO", "TABLE");
    return command(Kind.CHANGE, in.dottedName(), Optional.empty());
  }

  private Command copy() {
    if (in.at("(")) {
      Statement inner = statement.from(in.peek().offset());
      int length = in.skip().end() - (statement.text().length() - inner.text().length());
      return command(
          Kind.OTHER, List.of(), Optional.of(inner.withText(inner.text().substring(0, length))));
    }
    List<String> name = in.dottedName();
    return in.skipPast("FROM") ? command(Kind.CHANGE, name, Optional.empty()) : plain(Kind.OTHER);
  }

  private Command explain() {
    in.acceptAny("ANALYZE", "ANALYSE");
    if (in.at("(") && !atQuery(in)) {
      in.skip();
    }
    // EXPLAIN ANALYZE runs what it explains, so anything but a query keeps its own kind.
    Optional<Command> explained = rest().map(Command::of).filter(inner -> !inner.isReadOnly());
    return explained
        .map(
            inner ->
                new Command(
                    statement,
                    inner.kind(),
                    inner.target(),
                    inner.modifiers(),
                    Optional.<Statement>empty()))
        .orElseGet(() -> command(Kind.EXPLAIN, List.of(), rest()));
  }

  private Command set(String verb) {
    if (in.accept("VARIABLE")) {
      List<String> name = in.dottedName();
      in.acceptAny("=", "TO");
      return command(
          verb.equals("SET") ? Kind.SET_VARIABLE : Kind.RESET_VARIABLE, name, restAsExpression());
    }
    in.acceptAny("SESSION", "LOCAL", "GLOBAL");
    boolean moves = in.at("schema") || in.at("search_path");
    return command(moves ? Kind.USE : Kind.SETTING, in.dottedName(), Optional.empty());
  }

  private Optional<Statement> rest() {
    return in.atEnd() ? Optional.empty() : Optional.of(statement.from(in.peek().offset()));
  }

  private Optional<Statement> restAsExpression() {
    return rest().map(expression -> expression.withText("SELECT " + expression.text()));
  }

  private void note(Modifier modifier, boolean present) {
    if (present) {
      modifiers.add(modifier);
    }
  }

  private Command plain(Kind kind) {
    return command(kind, List.of(), Optional.empty());
  }

  private Command command(Kind kind, List<String> target, Optional<Statement> query) {
    return new Command(statement, kind, List.copyOf(target), Set.copyOf(modifiers), query);
  }
}
