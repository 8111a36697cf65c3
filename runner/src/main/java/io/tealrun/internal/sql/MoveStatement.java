package io.tealrun.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A DROP TABLE, UNDROP TABLE or ALTER TABLE … RENAME TO.
 *
 * @param newName empty unless it renames
 * @param complete false if a name is missing, or it goes on with a clause that is not known
 */
public record MoveStatement(
    Kind kind, List<String> name, List<String> newName, boolean ifExists, boolean complete) {
  /** What becomes of the table. */
  public enum Kind {
    DROP,
    UNDROP,
    RENAME
  }

  /** Empty for any other statement. */
  public static Optional<MoveStatement> of(ParsedStatement parsed) {
    var in = new TokenCursor(parsed.statement().tokens());
    Kind kind;
    if (in.accept("DROP", "TABLE")) {
      kind = Kind.DROP;
    } else if (in.accept("UNDROP", "TABLE")) {
      kind = Kind.UNDROP;
    } else if (in.accept("ALTER", "TABLE")) {
      kind = Kind.RENAME;
    } else {
      return Optional.empty();
    }
    boolean ifExists = kind != Kind.UNDROP && in.accept("IF", "EXISTS");
    List<String> name = in.dottedName();
    List<String> newName = List.of();
    if (kind == Kind.RENAME) {
      if (!in.accept("RENAME", "TO")) {
        return Optional.empty();
      }
      newName = in.dottedName();
    } else if (kind == Kind.DROP && !in.accept("CASCADE")) {
      in.accept("RESTRICT"); // Neither matters, as in DuckDB no view depends on a table.
    }
    boolean named = !name.isEmpty() && (kind != Kind.RENAME || !newName.isEmpty());
    return Optional.of(
        new MoveStatement(
            kind, name, newName, ifExists, named && in.atEnd() && !in.previous().is(".")));
  }

  /** The name that the table has afterwards, if any. A bare new name stays in its schema. */
  public List<String> nameAfter() {
    if (kind != Kind.RENAME) {
      return kind == Kind.UNDROP ? name : List.of();
    }
    List<String> qualifiers = name.subList(0, Math.max(0, name.size() - newName.size()));
    return Stream.concat(qualifiers.stream(), newName.stream()).toList();
  }
}
