package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Command.Kind;
import io.tealrun.internal.sql.Command.Modifier;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Stops statements that would seem to change or store a table, yet would not. */
record Guard(
    Session session, Lakehouse lakehouse, Snapshots snapshots, Binder binder, TableViews views) {
  private static final Map<String, String> REMEDIES =
      Map.of(
          "INSERT", "Write it with a task or saveAsTable in mode append.",
          "COPY", "Load the file in mode append, or with INSERT INTO … FROM 'file'.",
          "UPDATE", "Write the changed rows in mode merge.",
          "MERGE", "Write the rows in mode merge, with a key.",
          "DELETE", "Write the rows that stay in mode replace_where or overwrite.",
          "ALTER",
              "Add columns in mode append with merge_schema, or change them in mode overwrite.",
          "DROP",
              "To replace it use mode overwrite, CREATE OR REPLACE TABLE, or a CREATE TABLE later in the same script.");

  /** Whether a task's statement should run. A stand-in for a table that exists should not. */
  boolean admit(Command command) {
    if (lakehouse.readOnly() && writesFiles(command)) {
      throw refusal(command, "This statement writes files, and the connection is read-only.");
    }
    refuseAnywhere(command);
    switch (command.kind()) {
      case INSERT, CHANGE, DROP -> {
        if (!dropsMacro(command) && namesTable(command)) {
          throw cannotChange(command);
        }
      }
      case CREATE_TABLE, CREATE_VIEW -> {
        if (command.has(Modifier.IF_NOT_EXISTS) && namesTable(command)) {
          return false;
        } else if (command.target().size() == 2 && !isAttached(command.target().get(0))) {
          views.createSchema(command.target().get(0));
        }
      }
      default -> {}
    }
    return true;
  }

  /** As {@link #admit}, for a statement whose effect outlives its session. */
  boolean admitShared(Command command) {
    boolean inAttachedFile = command.target().size() > 1 && isAttached(command.target().get(0));
    if (command.kind() == Kind.CREATE_TABLE
        && !command.has(Modifier.TEMPORARY)
        && !inAttachedFile) {
      throw refusal(
          command,
          "Table "
              + name(command)
              + " would be lost at close, because that is no name for a table in this connection's lakehouses. Choose another, or say CREATE TEMP TABLE.");
    } else if (command.kind() == Kind.CREATE_VIEW
        && !command.has(Modifier.IF_NOT_EXISTS)
        && namesTable(command)) {
      throw refusal(command, name(command) + " is a lakehouse table. Give the view another name.");
    } else if (Set.of(Kind.CREATE_VIEW, Kind.CREATE_MACRO, Kind.CREATE_TABLE)
            .contains(command.kind())
        && command.target().size() > 1
        && !inAttachedFile) {
      throw refusal(
          command,
          name(command)
              + " would belong to the connection and end with it, not to a schema. Name it "
              + command.targetKey()
              + ".");
    }
    return admit(command);
  }

  /** Refuses what is wrong whatever tables there are. */
  static void refuseAnywhere(Command command) {
    if (command.kind() == Kind.USE) {
      throw refusal(
          command, "The schema is chosen when connecting. Name other tables as schema.table.");
    } else if (command.kind() == Kind.TRANSACTION) {
      throw refusal(command, "There are no transactions: each write is one commit to one table.");
    }
  }

  static TealrunException cannotChange(Command command) {
    return refusal(
        command,
        name(command)
            + " is a lakehouse table, which this statement cannot change. "
            + remedy(command));
  }

  private static String remedy(Command command) {
    var in = new TokenCursor(command.statement().tokens());
    while (!in.atEnd()) {
      String remedy = REMEDIES.get(in.skip().text().toUpperCase(Locale.ROOT));
      if (remedy != null) {
        return remedy;
      }
    }
    return "Write it anew in mode overwrite, or with CREATE OR REPLACE TABLE.";
  }

  private boolean namesTable(Command command) {
    return !binder.isOwn(command.target())
        && lakehouse.name(command.target()).filter(snapshots::exists).isPresent();
  }

  private static boolean writesFiles(Command command) {
    List<Token> tokens = command.statement().tokens();
    if (command.kind() == Kind.ATTACH) {
      return tokens.stream()
          .noneMatch(token -> token.is("READ_ONLY") || token.unquoted().equals(":memory:"));
    }
    return command.kind() == Kind.OTHER
        && tokens.stream().anyMatch(token -> token.is("COPY") || token.is("EXPORT"));
  }

  private static boolean dropsMacro(Command command) {
    var in = new TokenCursor(command.statement().tokens());
    return in.at("DROP", "MACRO") || in.at("DROP", "FUNCTION");
  }

  private boolean isAttached(String database) {
    return !session
        .strings(
            "SELECT path FROM duckdb_databases() WHERE path IS NOT NULL AND lower(database_name) = lower("
                + string(database)
                + ")")
        .isEmpty();
  }

  private static String name(Command command) {
    return String.join(".", command.target());
  }

  static TealrunException refusal(Command command, String reason) {
    return new TealrunException(command.statement().place() + ": " + reason);
  }
}
