package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.List;

/**
 * A {@code DESCRIBE HISTORY t}, which can stand wherever a query can.
 *
 * @param start where its first word starts
 * @param nameStart where the table's name starts
 * @param end where that name ends
 * @param limit how many commits the query can use at most
 */
public record HistoryRequest(int start, int nameStart, int end, List<String> table, int limit) {
  /** All in a statement. {@code DESCRIBE history} is none, since no name follows. */
  public static List<HistoryRequest> in(Statement statement) {
    List<HistoryRequest> found = new ArrayList<>();
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      Token first = in.next();
      if (first.isAny("DESCRIBE", "DESC")
          && in.accept("HISTORY")
          && !in.atEnd()
          && in.peek().isName()) {
        int nameStart = in.peek().offset();
        List<String> table = in.dottedName();
        found.add(
            new HistoryRequest(first.offset(), nameStart, in.previous().end(), table, limit(in)));
      }
    }
    return found;
  }

  /** DuckDB applies the clause. A plain number also spares reading the older commits. */
  private static int limit(TokenCursor in) {
    if (in.accept("LIMIT") && !in.atEnd() && in.peek().text().matches("\\d{1,9}")) {
      int limit = Integer.parseInt(in.next().text());
      return in.atEnd() || in.at(")") ? limit : Integer.MAX_VALUE;
    }
    return Integer.MAX_VALUE;
  }

  /** Makes each a query of its table, which DuckDB can parse. */
  static void asQueries(Statement statement, Edits edits) {
    in(statement).forEach(request -> edits.replace(request.start(), request.nameStart(), "FROM "));
  }

  /** The statement as DuckDB can parse it. */
  public static Statement parsable(Statement statement) {
    var edits = new Edits(statement);
    asQueries(statement, edits);
    return edits.apply();
  }
}
