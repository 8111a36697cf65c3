package io.tealrun.internal.catalog;

import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.TableStatement;

/** What a statement of a script comes to. */
public sealed interface ScriptPart {
  /** One commit to a lakehouse table. */
  record Write(TableName table, TableStatement statement) implements ScriptPart {}

  /** A statement that DuckDB runs as it is. */
  record Plain(ParsedStatement statement) implements ScriptPart {}
}
