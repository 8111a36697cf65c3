package io.tealrun.internal.catalog;

import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.TableStatement;

/** A statement of a script, as {@link ScriptPlanner} has classified it. */
public sealed interface ScriptPart {
  /** One commit to a lakehouse table. */
  record Write(TableName table, TableStatement statement) implements ScriptPart {}

  /** A statement that DuckDB runs as it is. */
  record Plain(ParsedStatement statement) implements ScriptPart {}
}
