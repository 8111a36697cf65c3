package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Alter;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.CopyFrom;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.DropObject;
import io.tealrun.internal.sql.ParsedStatement.ImportDatabase;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.ParsedStatement.OnConflict;
import io.tealrun.internal.sql.ParsedStatement.TransactionControl;
import io.tealrun.internal.sql.ParsedStatement.Use;
import io.tealrun.internal.sql.RowStatement;
import java.util.List;
import java.util.Optional;

/**
 * Refuses statements that would seem to change or store something in the lakehouse, yet would not.
 */
public final class StatementRules {
  private StatementRules() {}

  /** Checks what is wrong in a task and in a script alike. */
  public static void check(ParsedStatement statement, Catalog catalog, Lakehouse lakehouse) {
    if (statement instanceof Use) {
      throw refusal(
          statement,
          "The schema is chosen when connecting, or by useSchema or the shell's USE schema. Name other tables as schema.table.");
    } else if (statement instanceof TransactionControl) {
      throw refusal(statement, "There are no transactions: each write is one commit to one table.");
    }
    List<String> schema = schemaDroppedBy(statement);
    if (!schema.isEmpty()
        && catalog.databaseOf(schema).isEmpty()
        && hasTables(schema, catalog, lakehouse)) {
      throw refusal(
          statement,
          String.join(".", schema)
              + " is a lakehouse schema with tables, which this statement cannot drop. To replace a table use mode overwrite or CREATE OR REPLACE TABLE.");
    }
  }

  private static List<String> schemaDroppedBy(ParsedStatement statement) {
    if (statement instanceof DropObject drop && drop.type().equals("SCHEMA")) {
      return drop.name();
    } else if (statement instanceof CreateObject create
        && create.type().equals("SCHEMA")
        && create.onConflict() == OnConflict.REPLACE) {
      return create.name();
    }
    return List.of();
  }

  private static boolean hasTables(List<String> schema, Catalog catalog, Lakehouse lakehouse) {
    Optional<TableName> member = lakehouse.qualify(Lakehouse.anyTableIn(schema));
    return member.isPresent()
        && (catalog.writesAny(
                table ->
                    table.schema().equals(member.get().schema())
                        && table.lakehouse().equals(member.get().lakehouse()))
            || !new StoredViews(lakehouse).withTables(schema).isEmpty());
  }

  /** Checks a statement that DuckDB is about to run, and which therefore writes no Delta table. */
  static void checkTarget(ParsedStatement statement, SessionCatalog catalog) {
    boolean changes =
        statement instanceof Change || (statement instanceof Drop drop && !drop.type().isMacro());
    Optional<TableName> view =
        changes ? catalog.storedViewCalled(statement.target()) : Optional.empty();
    if (view.isPresent()) {
      throw refusal(
          statement,
          statement instanceof Drop drop && drop.type() == ParsedStatement.ObjectType.VIEW
              ? "%s is a stored view. Say DROP VIEW %s, in a script or in con.sql."
                  .formatted(name(statement), view.get())
              : String.valueOf(StoredViews.notATable(view.get()).getMessage()));
    } else if (changes && catalog.isLakehouseTable(statement.target())) {
      throw cannotChange(statement);
    }
  }

  /** Checks a statement whose effect has to outlive its session. */
  static void checkShared(ParsedStatement statement, SessionCatalog catalog) {
    boolean inAttachedFile =
        catalog
            .names()
            .databaseOf(statement.target())
            .filter(database -> !database.inMemory())
            .isPresent();
    boolean makesView = statement instanceof CreateView view && !view.ifNotExists();
    if (statement.createsPersistentTable() && !inAttachedFile) {
      throw refusal(
          statement,
          "Table "
              + name(statement)
              + " would be lost at close, because that is no name for a table in this connection's lakehouses. Choose another, or say CREATE TEMP TABLE.");
    } else if (makesView && catalog.storedViewCalled(statement.target()).isPresent()) {
      throw refusal(
          statement,
          name(statement)
              + " is a stored view. Name it with its schema to replace it, or give this view another name.");
    } else if (makesView && catalog.isLakehouseTable(statement.target())) {
      throw refusal(
          statement, name(statement) + " is a lakehouse table. Give the view another name.");
    } else if (makesView
        && catalog.resolve(statement.target()).orElse(null)
            instanceof CatalogEntry.TemporaryTable) {
      throw refusal(
          statement, name(statement) + " is a TEMP table. Drop it, or give the view another name.");
    } else if (statement instanceof Create && statement.target().size() > 1 && !inAttachedFile) {
      throw refusal(
          statement,
          name(statement)
              + " would belong to the connection and end with it, not to a schema. Name it "
              + statement.targetName()
              + ".");
    } else if (statement instanceof Alter
        && !inAttachedFile
        && catalog.resolve(statement.target()).orElse(null) instanceof View) {
      throw refusal(
          statement,
          name(statement) + " is a view, which cannot be altered. Drop it, and create it anew.");
    } else if (statement instanceof ImportDatabase) {
      throw refusal(
          statement,
          "The imported tables would be lost at once. Load each file with CREATE TABLE … AS FROM 'file'.");
    }
  }

  public static QueryException cannotChange(ParsedStatement statement) {
    return refusal(
        statement,
        name(statement)
            + " is a lakehouse table, which this statement cannot change. "
            + remedy(statement));
  }

  private static String remedy(ParsedStatement statement) {
    if (statement instanceof Insert) {
      return "Write it with a task or saveAsTable in mode append.";
    } else if (statement instanceof CopyFrom) {
      return "Load the file in mode append, or with INSERT INTO … FROM 'file'.";
    } else if (RowStatement.isOne(statement) || statement instanceof ParsedStatement.Upkeep) {
      return "A SQL task makes one commit, of its last query. Put this statement in a script.";
    } else if (statement instanceof Alter || statement instanceof ParsedStatement.Comment) {
      return "ALTER TABLE and COMMENT ON change a table in a script, not in a SQL task.";
    } else if (statement instanceof Drop) {
      return "Drop it with DROP TABLE, in a script.";
    }
    return "Write it anew in mode overwrite, or with CREATE OR REPLACE TABLE.";
  }

  private static String name(ParsedStatement statement) {
    return String.join(".", statement.target());
  }

  public static QueryException refusal(ParsedStatement statement, String reason) {
    return new QueryException(statement.statement().place() + ": " + reason);
  }
}
