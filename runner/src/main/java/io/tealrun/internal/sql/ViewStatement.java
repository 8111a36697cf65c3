package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.ParsedStatement.OnConflict;
import java.util.ArrayList;
import java.util.List;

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
    List<String> columns = new ArrayList<>();
    if (in.accept("(")) {
      do {
        List<String> column = in.dottedName();
        understood &= column.size() == 1;
        columns.addAll(column);
      } while (in.accept(","));
      understood &= in.accept(")");
    }
    if (!understood || !in.accept("AS") || parsed.query().isEmpty()) {
      throw refusal(
          parsed,
          "CREATE [OR REPLACE] VIEW schema.name [(columns)] AS query, or CREATE VIEW IF NOT EXISTS");
    }
    return new Create(parsed.query().get(), List.copyOf(columns), parsed.onConflict());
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
