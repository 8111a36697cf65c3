package io.tealrun.internal.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an ALTER TABLE or COMMENT ON asks of a table's columns, properties or description. A column
 * is given as the names that lead to it, of which a struct's field has several.
 */
public sealed interface Alteration {
  /**
   * Empty for any other statement, among them RENAME TO and those on constraints and views. It
   * refuses what metadata cannot honour.
   */
  static Optional<Alteration> of(ParsedStatement statement) {
    return new AlterationReader(statement.statement()).read();
  }

  /** Whether it is an ALTER TABLE IF EXISTS. */
  static boolean allowsMissingTable(ParsedStatement statement) {
    return new TokenCursor(statement.statement().tokens()).at("ALTER", "TABLE", "IF", "EXISTS");
  }

  /**
   * A column's type.
   *
   * @param sql as DuckDB spells it
   * @param wallClocks whether it was written with Spark's TIMESTAMP_NTZ
   */
  record ColumnType(String sql, boolean wallClocks) {}

  record AddColumn(List<String> column, ColumnType type, boolean ifNotExists)
      implements Alteration {}

  record DropColumn(List<String> column, boolean ifExists) implements Alteration {}

  record RenameColumn(List<String> column, String newName) implements Alteration {}

  record SetType(List<String> column, ColumnType type) implements Alteration {}

  record SetNullable(List<String> column, boolean nullable) implements Alteration {}

  record SetProperties(Map<String, String> properties) implements Alteration {}

  record UnsetProperties(List<String> keys, boolean ifExists) implements Alteration {}

  /** An empty text takes the description away. */
  record CommentOnTable(String text) implements Alteration {}

  /** An empty text takes the comment away. */
  record CommentOnColumn(String column, String text) implements Alteration {}
}
