package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks that a query's columns have names fit to keep. */
final class ColumnNames {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_]\\w*");

  private ColumnNames() {}

  /** Refuses columns that differ only by case, of which DuckDB would quietly rename one. */
  static void checkDistinct(List<Column> columns) {
    Map<String, String> seen = new HashMap<>();
    for (Column column : columns) {
      String earlier = seen.put(column.name().toLowerCase(Locale.ROOT), column.name());
      if (earlier != null) {
        throw new QueryException(
            "The query has columns "
                + earlier
                + " and "
                + column.name()
                + ", and column names ignore case. Rename one with AS.");
      }
    }
  }

  /** Refuses an expression without an alias, such as {@code count(*)}. */
  static void checkAliased(Session session, String query, List<Column> columns) {
    if (columns.stream().map(Column::name).allMatch(PLAIN.asMatchPredicate())) {
      return;
    }
    Optional<SyntaxTree> tree = new DuckParser(session).parse(query);
    // DuckDB names such a column by printing its expression, but a CSV header can look the same.
    for (Column column : columns) {
      if (tree.isPresent()
          && !PLAIN.matcher(column.name()).matches()
          && tree.get().hasUnaliased(new DuckParser(session), column.name())) {
        throw new QueryException(
            "Column " + column.name() + " has no name of its own. Give it one with AS.");
      }
    }
  }
}
