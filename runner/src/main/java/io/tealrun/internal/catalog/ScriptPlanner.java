package io.tealrun.internal.catalog;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Command.Kind;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells, before any statement runs, which ones write lakehouse tables, and refuses those that would
 * change one in another way. It remembers what earlier scripts define. Its one thread closes it.
 */
public final class ScriptPlanner implements AutoCloseable {
  private static final Set<String> DUCKDB_SCHEMAS = Set.of("main", "temp", "memory");

  private final Lakehouse lakehouse;
  private final SessionNames names;
  private final Set<TableName> written = new HashSet<>();

  /** The DROP of each table that a later CREATE TABLE will replace. */
  private final Map<TableName, Command> dropped = new LinkedHashMap<>();

  public ScriptPlanner(Sessions sessions) {
    this.lakehouse = sessions.lakehouse();
    this.names = new SessionNames(sessions);
  }

  public List<ScriptPart> read(List<Statement> script) {
    List<Command> commands = script.stream().map(Command::of).toList();
    Map<TableName, Integer> lastCreated = new HashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      int position = i;
      if (commands.get(i).createsLastingTable()) {
        lakehouse
            .nameOnPaper(commands.get(i).target())
            .ifPresent(name -> lastCreated.put(name, position));
      }
    }
    List<ScriptPart> parts = new ArrayList<>();
    for (int i = 0; i < commands.size(); i++) {
      Command command = commands.get(i);
      Optional<TableName> table = target(command);
      refuseReadsOfDropped(command);
      if (table.isPresent()
          && command.dropsTable()
          && lastCreated.getOrDefault(table.get(), -1) > i) {
        dropped.put(table.get(), command);
      } else if (table.isPresent()
          && (command.kind() == Kind.INSERT || command.createsLastingTable())) {
        parts.add(write(table.get(), command));
      } else if (table.isPresent()
          && (written.contains(table.get())
              || (lakehouse.exists() && lakehouse.table(table.get()).exists()))) {
        throw Guard.cannotChange(command);
      } else {
        Guard.refuseAnywhere(command);
        names.note(command);
        parts.add(new ScriptPart.Plain(command.statement().parsed()));
      }
    }
    if (!dropped.isEmpty()) {
      throw Guard.cannotChange(dropped.values().iterator().next());
    }
    return parts;
  }

  /** The lakehouse table that a statement would make or change, whether or not it exists. */
  private Optional<TableName> target(Command command) {
    boolean changes =
        Set.of(Kind.INSERT, Kind.CHANGE).contains(command.kind()) || command.dropsTable();
    if (!(changes || command.createsLastingTable()) || names.isInDatabase(command.target())) {
      return Optional.empty();
    } else if (!names.isRelation(command.target())) {
      return lakehouse.nameOnPaper(command.target());
    } else if (changes) {
      return Optional.empty();
    }
    throw Guard.refusal(
        command,
        command.targetKey()
            + " is a TEMP table or a view, which would hide the new table. Drop it, or choose another name.");
  }

  private ScriptPart write(TableName table, Command command) {
    TableStatement statement = TableStatement.of(command);
    if (!statement.inserts()
        && command.target().size() == 2
        && DUCKDB_SCHEMAS.contains(table.schema())
        && !table.schema().equalsIgnoreCase(lakehouse.schema())) {
      throw Guard.refusal(
          command,
          table
              + " could mean DuckDB's own "
              + table.schema()
              + " or a lakehouse table. Leave the schema out, say CREATE TEMP TABLE, or put the lakehouse's name in front.");
    }
    Command drop = dropped.remove(table);
    if (drop != null && statement.inserts()) {
      throw usesDropped(command, table, drop);
    }
    written.add(table);
    return new ScriptPart.Write(table, drop == null ? statement : statement.replacing());
  }

  /** The table is still there, so such a statement would see rows that the script has dropped. */
  private void refuseReadsOfDropped(Command command) {
    if (dropped.isEmpty()
        || Set.of(Kind.DROP, Kind.CREATE_VIEW, Kind.CREATE_MACRO).contains(command.kind())) {
      return;
    }
    for (TableName table : names.tablesReadBy(command)) {
      Command drop = dropped.get(table);
      if (drop != null) {
        throw usesDropped(command, table, drop);
      }
    }
  }

  private static TealrunException usesDropped(Command command, TableName table, Command drop) {
    return Guard.refusal(
        command,
        "This statement uses "
            + table
            + ", which "
            + drop.statement().place()
            + " drops. Leave out the DROP, and say CREATE OR REPLACE TABLE.");
  }

  @Override
  public void close() {
    names.close();
  }
}
