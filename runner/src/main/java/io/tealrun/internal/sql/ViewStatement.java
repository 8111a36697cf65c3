package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.ParsedStatement.OnConflict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A statement that stores or drops a view. {@link #of} refuses any clause that it does not know.
 */
public sealed interface ViewStatement {
  /** {@code columns} are the names in brackets after the view's own. */
  record Create(Statement query, List<String> columns, OnConflict onConflict)
      implements ViewStatement {}

  record Drop(boolean ifExists) implements ViewStatement {}

  /** Reads a CREATE VIEW or a DROP VIEW. */
  static ViewStatement of(ParsedStatement parsed) {
    var in = new TokenCursor(parsed.statement().tokens());
    return parsed instanceof ParsedStatement.CreateView create
        ? create(create, in)
        : drop(parsed, in);
  }

  private static Create create(ParsedStatement.CreateView parsed, TokenCursor in) {
    in.accept("CREATE");
    boolean replaces = in.accept("OR", "REPLACE");
    boolean understood = in.accept("VIEW") && !(in.accept("IF", "NOT", "EXISTS") && replaces);
    in.dottedName();
    Optional<List<String>> columns = columnList(in);
    if (!understood || columns.isEmpty() || !in.accept("AS") || parsed.query().isEmpty()) {
      throw refusal(
          parsed,
          "CREATE [OR REPLACE] VIEW schema.name [(columns)] AS query, or CREATE VIEW IF NOT EXISTS");
    }
    return new Create(parsed.query().get(), columns.get(), parsed.onConflict());
  }

  /** The names in brackets after the view's own, in any CREATE VIEW that DuckDB has taken. */
  static List<String> columnsOf(Statement create) {
    var in = new TokenCursor(create.tokens());
    in.skipPast("VIEW");
    in.accept("IF", "NOT", "EXISTS");
    in.dottedName();
    return columnList(in).orElse(List.of());
  }

  /** Empty if the brackets hold more than names. */
  private static Optional<List<String>> columnList(TokenCursor in) {
    if (!in.accept("(")) {
      return Optional.of(List.of());
    }
    List<String> columns = new ArrayList<>();
    do {
      List<String> column = in.dottedName();
      if (column.size() != 1) {
        return Optional.empty();
      }
      columns.addAll(column);
    } while (in.accept(","));
    return in.accept(")") ? Optional.of(List.copyOf(columns)) : Optional.empty();
  }

  private static Drop drop(ParsedStatement parsed, TokenCursor in) {
    in.accept("DROP", "VIEW");
    boolean ifExists = in.accept("IF", "EXISTS");
    in.dottedName();
    if (!in.atEnd()) {
      throw refusal(parsed, "DROP VIEW [IF EXISTS] schema.name");
    }
    return new Drop(ifExists);
  }

  private static QueryException refusal(ParsedStatement parsed, String form) {
    return new QueryException(
        parsed.statement().place() + ": For a stored view, write " + form + ".");
  }
}
