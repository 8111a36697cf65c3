package io.tealrun.internal.run;

import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.util.Services;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One kind of statement that tealrun carries out on a lakehouse table, in place of DuckDB. It is
 * listed as a service, and then serves {@code con.sql}, scripts, the shell and Java tasks.
 */
public interface StatementType {
  /** Those on the class path, the built-in ones among them. */
  List<StatementType> ALL = Services.load(StatementType.class);

  /**
   * What a script has established before a statement.
   *
   * @param target the lakehouse table that the statement writes, if DuckDB's syntax names one
   * @param exists whether that table exists, or will by then
   * @param dropped whether the script has dropped that table, to create it anew
   */
  record Context(
      Lakehouse lakehouse, Optional<TableName> target, BooleanSupplier exists, boolean dropped) {
    /** Whether the statement is for one of DuckDB's own tables, such as temp.t, or for none. */
    public boolean isForDuckDb(ParsedStatement statement) {
      return target.isEmpty()
          || (statement.target().size() > 1
              && Catalog.isLocal(statement.target())
              && !exists.getAsBoolean());
    }
  }

  /** Empty unless the statement is of this kind. */
  Optional<ScriptPart.Command> read(ParsedStatement statement, Context context);
}
