package io.tealrun.internal.sql;

/** Changes where a CREATE puts its object, or where a DROP looks for it. */
public final class DefinitionEdits {
  private DefinitionEdits() {}

  /** The statement without TEMP, and with any {@code qualifier} in place of the object's own. */
  public static Statement relocate(Statement statement, String qualifier) {
    var edits = new Edits(statement);
    var in = new TokenCursor(statement.tokens());
    in.skipTo("CREATE", "DROP");
    in.next();
    in.accept("OR", "REPLACE");
    if (in.atAny("TEMP", "TEMPORARY")) {
      edits.replace(in.peek().offset(), in.next().end(), "");
    }
    if (!qualifier.isEmpty()) {
      in.next();
      in.accept("IF", "NOT", "EXISTS");
      in.accept("IF", "EXISTS");
      int start = in.peek().offset();
      in.dottedName();
      edits.replace(start, in.previous().offset(), " " + qualifier + ".");
    }
    return edits.apply();
  }
}
