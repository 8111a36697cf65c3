package io.tealrun.internal.sql;

import io.tealrun.TealrunException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A way of naming a Delta table that DuckDB would not follow by itself: with a lakehouse, with
 * {@code AT}, or by {@code delta_scan}.
 *
 * @param name its dotted name; empty for {@code delta_scan}
 * @param path the SQL that gives the folder for {@code delta_scan}
 * @param start where the name or the call starts in the statement's text
 */
public record TableReference(
    List<String> name, Optional<String> path, Optional<Moment> moment, int start, int end) {
  /**
   * The version wanted.
   *
   * @param start where its {@code AT} clause starts; equal to {@code end} if it has none
   */
  public record Moment(Unit unit, String expression, int start, int end) {}

  /** How a version is chosen. */
  public enum Unit {
    VERSION,
    TIMESTAMP
  }

  /** A lakehouse schema of one of these names would be taken for DuckDB's own. */
  private static final Set<String> DUCKDB_NAMES = Set.of("main", "temp", "memory", "system");

  private static final String[] BEFORE_TABLE = {
    "FROM", "JOIN", "USING", "PIVOT", "UNPIVOT", "SUMMARIZE", "AS", "LATERAL"
  };

  /** Each such reference, and each other name of three or more parts, from left to right. */
  public static List<TableReference> find(Statement statement) {
    List<Token> tokens = statement.tokens();
    List<TableReference> found = new ArrayList<>();
    var in = new TokenCursor(tokens);
    while (!in.atEnd()) {
      Token first = in.peek();
      if (in.accept("delta_scan", "(")) {
        found.add(deltaScan(statement, in, first));
      } else if (!first.isName()) {
        in.next();
      } else if (!in.acceptAny(BEFORE_TABLE)) {
        int index = in.position();
        List<String> name = in.dottedName();
        Optional<Moment> moment = atClause(statement, in);
        if (moment.isPresent()
            || name.size() > 2
            || (name.size() == 2 && DUCKDB_NAMES.contains(name.get(0).toLowerCase(Locale.ROOT)))) {
          int parts = Math.min(name.size(), 3);
          found.add(
              new TableReference(
                  name.subList(0, parts),
                  Optional.empty(),
                  moment,
                  first.offset(),
                  tokens.get(index + 2 * (parts - 1)).end()));
        }
      }
    }
    return found;
  }

  /** Reads an alias and {@code AT (…)}, or moves nowhere. */
  private static Optional<Moment> atClause(Statement statement, TokenCursor in) {
    int start = in.position();
    if (!in.at("AT", "(") && (in.accept("AS") || Arrays.stream(BEFORE_TABLE).noneMatch(in::at))) {
      in.dottedName();
      if (in.at("(")) {
        in.skip();
      }
    }
    for (Unit unit : Unit.values()) {
      if (in.at("AT", "(", unit.name(), "=", ">")) {
        int clause = in.peek().offset();
        in.accept("AT", "(", unit.name(), "=", ">");
        String expression = argument(statement, in);
        return Optional.of(new Moment(unit, expression, clause, close(statement, in)));
      }
    }
    in.moveTo(start);
    return Optional.empty();
  }

  private static TableReference deltaScan(Statement statement, TokenCursor in, Token first) {
    String path = argument(statement, in);
    Optional<Moment> moment = Optional.empty();
    for (Unit unit : Unit.values()) {
      if (moment.isEmpty() && in.accept(",", unit.name())) {
        in.accept(":"); // DuckDB names an argument with =>, := or =.
        in.accept("=");
        in.accept(">");
        moment =
            Optional.of(new Moment(unit, argument(statement, in), first.offset(), first.offset()));
      }
    }
    return new TableReference(
        List.of(), Optional.of(path), moment, first.offset(), close(statement, in));
  }

  private static String argument(Statement statement, TokenCursor in) {
    int start = in.atEnd() ? 0 : in.peek().offset();
    int end = start;
    while (!in.atEnd() && !in.at(",") && !in.at(")")) {
      end = in.skip().end();
    }
    return statement.text().substring(start, end);
  }

  private static int close(Statement statement, TokenCursor in) {
    if (!in.at(")")) {
      throw new TealrunException(
          statement.place(in.atEnd() ? 0 : in.peek().offset())
              + ": Write t AT (VERSION => 3), t AT (TIMESTAMP => '2024-01-31') or delta_scan('path', version => 3).");
    }
    return in.next().end();
  }
}
