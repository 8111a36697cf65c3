package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import java.util.Locale;
import java.util.Optional;

/**
 * ALTER TABLE with ADD CONSTRAINT or DROP CONSTRAINT.
 *
 * @param condition what a new constraint checks, in DuckDB's syntax; empty to drop one
 * @param ifTableExists whether a missing table is no error
 * @param ifExists whether a missing constraint is no error
 */
public record ConstraintStatement(
    String name, Optional<Statement> condition, boolean ifTableExists, boolean ifExists) {
  /** Empty for any other statement. A clause that it does not know is refused. */
  public static Optional<ConstraintStatement> of(Statement statement) {
    var in = new TokenCursor(statement.tokens());
    if (!in.accept("ALTER", "TABLE")) {
      return Optional.empty();
    }
    boolean ifTableExists = in.accept("IF", "EXISTS");
    in.dottedName();
    ConstraintStatement read;
    if (in.accept("ADD", "CONSTRAINT")) {
      read =
          new ConstraintStatement(
              name(statement, in),
              Optional.of(check(statement, in)),
              ifTableExists,
              /* ifExists= */ false);
    } else if (in.accept("DROP", "CONSTRAINT")) {
      boolean ifExists = in.accept("IF", "EXISTS");
      read =
          new ConstraintStatement(name(statement, in), Optional.empty(), ifTableExists, ifExists);
    } else if (in.at("ADD", "CHECK")) {
      throw refusal(statement, in, "Give the constraint a name: ADD CONSTRAINT name CHECK (…).");
    } else {
      return Optional.empty();
    }
    if (!in.atEnd()) {
      throw refusal(
          statement, in, "Expected the end of the statement but found " + in.peek().text() + ".");
    }
    return Optional.of(read);
  }

  /** Reads a constraint's name, which Delta keeps in lower case. */
  static String name(Statement statement, TokenCursor in) {
    if (in.atEnd() || !in.peek().isName() || in.at("CHECK", "(")) {
      throw refusal(statement, in, "Expected the constraint's name.");
    }
    return in.next().unquoted().toLowerCase(Locale.ROOT);
  }

  /** Reads {@code CHECK (…)}, and gives the condition with its brackets. */
  static Statement check(Statement statement, TokenCursor in) {
    if (!in.at("CHECK", "(")) {
      throw refusal(
          statement,
          in,
          "Expected CHECK (…): any other constraint would not be kept. Use a task's checks, or mode merge for a key.");
    }
    in.next();
    return statement.slice(in.peek().offset(), in.skip().end());
  }

  private static QueryException refusal(Statement statement, TokenCursor in, String reason) {
    return new QueryException(statement.place(in.atEnd() ? 0 : in.peek().offset()) + ": " + reason);
  }
}
