package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.sql.Tokenizer;
import java.util.HashMap;
import java.util.Map;

/** Spells the types that options state as DuckDB prints them, so that INT is INTEGER. */
final class TypeNames {
  private final Session session;
  private final Map<String, String> known = new HashMap<>();

  TypeNames(Session session) {
    this.session = session;
  }

  String canonical(String type) {
    return known.computeIfAbsent(
        type,
        stated -> session.describe("SELECT CAST(NULL AS " + checked(stated) + ")").get(0).type());
  }

  /** An option's text is a type's name, and never other SQL. */
  private static String checked(String type) {
    var in = new TokenCursor(Tokenizer.tokenize("type", type));
    while (!in.atEnd()) {
      Token token = in.peek();
      if (token.isAny(")", ",", ";")
          || token.kind() == Token.Kind.COMMENT
          || (token.is("(") && !in.skip().is(")"))) {
        throw new QueryException("'" + type + "' is not the name of a type.");
      } else if (!token.is("(")) {
        in.next();
      }
    }
    return type;
  }
}
