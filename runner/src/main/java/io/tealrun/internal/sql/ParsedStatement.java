package io.tealrun.internal.sql;

import java.util.List;
import java.util.Optional;

/**
 * What a statement is, with one record for each kind. {@link Statement#parsed} makes it, once.
 *
 * <p>{@link StatementParser} reads only a statement's outline. Judging its syntax is left to
 * DuckDB, whose parser also finds what the statement refers to.
 */
public sealed interface ParsedStatement {
  Statement statement();

  /** The dotted name of the table, view, macro, variable or setting that it makes or changes. */
  default List<String> target() {
    return List.of();
  }

  /** The query inside it, such as what follows {@code CREATE TABLE t AS}. */
  default Optional<Statement> query() {
    return Optional.empty();
  }

  /** The last part of the target in lower case, or the empty string. */
  default String targetName() {
    return target().isEmpty() ? "" : Names.fold(target().get(target().size() - 1));
  }

  /**
   * The name of the object that it makes, changes or drops, if any. That of a setting is empty,
   * because SQL depends on it without naming it.
   */
  default Optional<String> definedName() {
    if (this instanceof Setting) {
      return Optional.of("");
    } else if (this instanceof Attach attach) {
      return Optional.of(attach.database());
    }
    List<String> name = this instanceof CreateObject object ? object.name() : target();
    return name.isEmpty() ? Optional.empty() : Optional.of(name.get(name.size() - 1));
  }

  /** Its first word as it was written, for messages. */
  default String keyword() {
    return statement().tokens().get(0).text();
  }

  /** Whether it is run for its rows: a query, or the EXPLAIN of one. */
  default boolean returnsRows() {
    return unexplained() instanceof Query;
  }

  /** Whether it is a CREATE TABLE without TEMP. */
  default boolean createsPersistentTable() {
    return this instanceof CreateTable create && !create.temporary();
  }

  default boolean readsVariables() {
    return statement().tokens().stream()
        .anyMatch(token -> token.is("getvariable") || token.kind() == Token.Kind.PARAMETER);
  }

  default boolean dropsTable() {
    return this instanceof Drop drop && drop.type() == ObjectType.TABLE;
  }

  /** The statement that takes effect, which for EXPLAIN ANALYZE is the one explained. */
  default ParsedStatement executed() {
    return this instanceof Explain explain && explain.analyze()
        ? explain.explained().executed()
        : this;
  }

  /** The statement without any EXPLAIN before it. */
  default ParsedStatement unexplained() {
    return this instanceof Explain explain ? explain.explained().unexplained() : this;
  }

  /** The objects that tealrun's catalog keeps and DROP or ALTER can name. */
  enum ObjectType {
    TABLE,
    VIEW,
    MACRO,
    TABLE_MACRO;

    public boolean isMacro() {
      return this == MACRO || this == TABLE_MACRO;
    }
  }

  /** What a CREATE does if the name is taken. */
  enum OnConflict {
    ERROR,
    REPLACE,
    IGNORE
  }

  /** Any CREATE. */
  sealed interface Create extends ParsedStatement {
    boolean temporary();

    OnConflict onConflict();

    default boolean ifNotExists() {
      return onConflict() == OnConflict.IGNORE;
    }

    /** Whether it makes a table or a view. */
    default boolean makesRelation() {
      return this instanceof CreateTable || this instanceof CreateView;
    }
  }

  /** A statement that changes the rows or the definition of its target. */
  sealed interface Change extends ParsedStatement {}

  /** SELECT and its kin, among them PIVOT, DESCRIBE and SHOW. */
  record Query(Statement statement) implements ParsedStatement {
    @Override
    public Optional<Statement> query() {
      return Optional.of(statement);
    }
  }

  record Explain(Statement statement, ParsedStatement explained, boolean analyze)
      implements ParsedStatement {
    @Override
    public Optional<Statement> query() {
      return returnsRows() ? explained.query() : Optional.empty();
    }

    @Override
    public List<String> target() {
      return explained.target();
    }
  }

  record CreateTable(
      Statement statement,
      List<String> target,
      boolean temporary,
      OnConflict onConflict,
      Optional<Statement> query)
      implements Create {}

  record CreateView(
      Statement statement,
      List<String> target,
      boolean temporary,
      OnConflict onConflict,
      Optional<Statement> query)
      implements Create {}

  /** The query of a scalar macro selects its expression. */
  record CreateMacro(
      Statement statement,
      List<String> target,
      boolean temporary,
      OnConflict onConflict,
      boolean returnsTable,
      Optional<Statement> query)
      implements Create {}

  /**
   * Makes what only DuckDB keeps track of.
   *
   * @param type in upper case, such as {@code SEQUENCE}, {@code INDEX} or {@code PERSISTENT SECRET}
   * @param query the query that gives the values of an ENUM
   */
  record CreateObject(
      Statement statement,
      String type,
      List<String> name,
      boolean temporary,
      OnConflict onConflict,
      Optional<Statement> query)
      implements Create {}

  record Insert(Statement statement, List<String> target, Optional<Statement> query)
      implements Change {}

  record Update(Statement statement, List<String> target) implements Change {}

  record Delete(Statement statement, List<String> target, boolean removesEveryRow)
      implements Change {}

  record Truncate(Statement statement, List<String> target) implements Change {}

  record Merge(Statement statement, List<String> target) implements Change {}

  /** OPTIMIZE, VACUUM or RESTORE of a table. {@link UpkeepStatement} has its clauses. */
  record Upkeep(Statement statement, List<String> target) implements Change {}

  /** {@code COPY t FROM 'file'}. */
  record CopyFrom(Statement statement, List<String> target, Optional<Token> file)
      implements Change {}

  /** {@code renames} covers columns too, and {@code newName} is present for {@code RENAME TO}. */
  record Alter(
      Statement statement,
      ObjectType type,
      List<String> target,
      boolean renames,
      Optional<String> newName)
      implements Change {}

  /** {@code COMMENT ON} an object, or one of its columns. */
  record Comment(Statement statement, List<String> target) implements Change {}

  record Drop(Statement statement, ObjectType type, List<String> target)
      implements ParsedStatement {}

  /** Drops what a {@link CreateObject} makes. */
  record DropObject(Statement statement, String type, List<String> name)
      implements ParsedStatement {}

  /**
   * {@code COPY … TO 'file'}. For a table, {@code rows} is a query of it, and {@code query} is
   * empty.
   */
  record CopyTo(
      Statement statement, Statement rows, Optional<Statement> query, Optional<Token> file)
      implements ParsedStatement {}

  record ExportDatabase(Statement statement) implements ParsedStatement {}

  record ImportDatabase(Statement statement) implements ParsedStatement {}

  /** Its query selects the value. */
  record SetVariable(Statement statement, List<String> target, Optional<Statement> query)
      implements ParsedStatement {

    public boolean readsRows() {
      return statement.hasAny("FROM");
    }
  }

  record ResetVariable(Statement statement, List<String> target) implements ParsedStatement {}

  /** SET or RESET of one of DuckDB's settings. */
  record Setting(Statement statement, List<String> target) implements ParsedStatement {}

  /** Moves the session to another schema or database, by USE or by a setting. */
  record Use(Statement statement) implements ParsedStatement {}

  /** BEGIN, COMMIT or ROLLBACK. */
  record TransactionControl(Statement statement) implements ParsedStatement {}

  /** {@code database} is its alias, or else its file's name up to the first dot. */
  record Attach(Statement statement, String database, boolean inMemory, boolean readOnly)
      implements ParsedStatement {}

  record Detach(Statement statement, String database) implements ParsedStatement {}

  /** CALL of a table function. Its query selects from that function. */
  record Call(Statement statement, Optional<Statement> query) implements ParsedStatement {}

  /** {@code name} is in lower case. */
  record Pragma(Statement statement, String name) implements ParsedStatement {}

  /** Any other statement, which DuckDB runs or refuses. */
  record Other(Statement statement) implements ParsedStatement {}
}
