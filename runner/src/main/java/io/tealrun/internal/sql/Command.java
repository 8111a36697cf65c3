package io.tealrun.internal.sql;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What a statement does, told from its leading words.
 *
 * @param target the dotted name of what it makes or changes; empty if there is none
 * @param query the query inside it, such as what follows {@code CREATE TABLE t AS}
 */
public record Command(
    Statement statement,
    Kind kind,
    List<String> target,
    Set<Modifier> modifiers,
    Optional<Statement> query) {
  /** The kinds of statement that tealrun treats differently. */
  public enum Kind {
    QUERY,
    EXPLAIN,
    CREATE_TABLE,
    CREATE_VIEW,
    CREATE_MACRO,
    /** A type, a sequence, a schema and so on. */
    CREATE_OTHER,
    INSERT,
    /** UPDATE, DELETE, MERGE, TRUNCATE, ALTER, or COPY into a table. */
    CHANGE,
    DROP,
    SET_VARIABLE,
    RESET_VARIABLE,
    SETTING,
    /** Moves the session to another schema or catalog. */
    USE,
    TRANSACTION,
    ATTACH,
    OTHER
  }

  /** The optional words of CREATE and DROP. */
  public enum Modifier {
    OR_REPLACE,
    TEMPORARY,
    IF_NOT_EXISTS,
    IF_EXISTS
  }

  public static Command of(Statement statement) {
    return new CommandReader(statement).read();
  }

  public boolean has(Modifier modifier) {
    return modifiers.contains(modifier);
  }

  /** Whether it only returns rows. */
  public boolean isReadOnly() {
    return kind == Kind.QUERY || kind == Kind.EXPLAIN;
  }

  /** Whether it is a CREATE TABLE without TEMP. */
  public boolean createsLastingTable() {
    return kind == Kind.CREATE_TABLE && !has(Modifier.TEMPORARY);
  }

  public boolean dropsTable() {
    return kind == Kind.DROP && new TokenCursor(statement.tokens()).at("DROP", "TABLE");
  }

  /** The last part of the target, in lower case. */
  public String targetKey() {
    return target.isEmpty() ? "" : target.get(target.size() - 1).toLowerCase(Locale.ROOT);
  }
}
