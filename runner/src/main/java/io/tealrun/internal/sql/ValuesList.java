package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A query that returns a VALUES list as it stands: the list itself, perhaps in brackets or after
 * WITH, or {@code SELECT * FROM} it.
 *
 * @param names what an alias calls the columns; empty if there is none
 */
public record ValuesList(List<List<Cell>> rows, List<String> names) {
  /** The expression of one value, from its first token to its last. */
  public record Cell(Token first, Token last) {
    /** Whether it is that keyword and no more. */
    public boolean is(String keyword) {
      return first.equals(last) && first.is(keyword);
    }
  }

  /** Empty for any other query, and for a list whose rows differ in length. */
  public static Optional<ValuesList> of(Statement query) {
    var in = new TokenCursor(query.tokens());
    if (in.at("WITH")) {
      while (!in.atEnd() && !in.atAny("VALUES", "FROM") && !atClause(in)) {
        in.skip();
      }
    }
    in.accept("SELECT", "*");
    in.accept("FROM");
    int brackets = 0;
    while (in.accept("(")) {
      brackets++;
    }
    if (!in.accept("VALUES")) {
      return Optional.empty();
    }
    List<List<Cell>> rows = new ArrayList<>();
    do {
      rows.add(row(in));
    } while (in.accept(",") && in.at("("));
    while (brackets > 0 && in.accept(")")) {
      brackets--;
    }
    List<String> names = List.of();
    if (!atClause(in)) {
      in.accept("AS");
      in.dottedName();
      names = row(in).stream().map(name -> name.first().unquoted()).toList();
    }
    int width = rows.get(0).size();
    boolean whole = in.atEnd() && brackets == 0 && names.size() <= width;
    return whole && width > 0 && rows.stream().allMatch(row -> row.size() == width)
        ? Optional.of(new ValuesList(rows, names))
        : Optional.empty();
  }

  /** Such a word would pass for an alias, and brackets after it for the alias's columns. */
  private static boolean atClause(TokenCursor in) {
    return in.atAny(
        "SELECT", "WHERE", "HAVING", "QUALIFY", "LIMIT", "OFFSET", "UNION", "EXCEPT", "INTERSECT");
  }

  private static List<Cell> row(TokenCursor in) {
    List<Cell> cells = new ArrayList<>();
    if (in.accept("(")) {
      while (!in.atEnd() && !in.accept(")")) {
        Token first = in.peek();
        in.skip();
        in.skipTo(",", ")");
        cells.add(new Cell(first, in.previous()));
        in.accept(",");
      }
    }
    return cells;
  }
}
