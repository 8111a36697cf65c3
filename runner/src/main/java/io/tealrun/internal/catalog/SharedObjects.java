package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Token;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What SQL run through a connection has made, which every later session sees. Temporary tables live
 * in DuckDB's own catalog. Views and macros are kept as text and made anew in each session, so that
 * they read that session's snapshots. Threads may share this.
 */
public final class SharedObjects {
  /** The schema that all sessions have on their search path. */
  static final String SCHEMA = "memory.main";

  private static final String VARIABLES = "memory.tealrun_variables";

  private final Map<String, Command> views = new HashMap<>();
  private final Map<String, Command> macros = new HashMap<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, ReadSet> variableReads = new HashMap<>();
  private final Map<String, ReadSet> sourceReads = new HashMap<>();
  private Set<String> tables = Set.of();

  public synchronized Optional<Command> view(String name) {
    return Optional.ofNullable(views.get(name));
  }

  public synchronized Optional<Command> macro(String name) {
    return Optional.ofNullable(macros.get(name));
  }

  /** What a variable's value was read from. */
  synchronized Optional<ReadSet> readsBehind(String variable) {
    return Optional.ofNullable(variableReads.get(variable.toLowerCase(Locale.ROOT)));
  }

  synchronized void keepReads(String variable, ReadSet reads) {
    variableReads.put(variable, reads);
  }

  /** The statements that changed settings, apart from variables. */
  public synchronized List<String> settings() {
    return settings.entrySet().stream()
        .filter(setting -> !setting.getKey().startsWith("$"))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Notes the watermarks by which a source's rows were chosen. */
  public synchronized void keepSourceReads(String table, ReadSet reads) {
    sourceReads.put(table.toLowerCase(Locale.ROOT), reads);
  }

  synchronized Optional<ReadSet> readsBehindSource(String table) {
    return Optional.ofNullable(sourceReads.get(table)).filter(unused -> tables.contains(table));
  }

  public synchronized boolean hasTable(String name) {
    return tables.contains(name);
  }

  synchronized List<String> relationNames() {
    return Stream.concat(views.keySet().stream(), tables.stream()).toList();
  }

  /** A copy of the views and macros, which need nothing in this database. */
  synchronized SharedObjects definitions() {
    var copy = new SharedObjects();
    copy.views.putAll(views);
    copy.macros.putAll(macros);
    return copy;
  }

  /** Gives a new session the connection's settings and variables. */
  synchronized void applyTo(Session session) {
    settings.values().forEach(session::execute);
  }

  /** Keeps the effect of a statement that has just succeeded in {@code session}. */
  synchronized void keep(Command command, Session session) {
    String name = command.targetKey();
    switch (command.kind()) {
      case CREATE_VIEW -> keep(views, command);
      case CREATE_MACRO -> keep(macros, command);
      case SETTING -> settings.put(name, command.statement().text());
      case SET_VARIABLE -> keepVariable(name, session);
      case RESET_VARIABLE -> settings.remove("$" + name);
      case DROP -> {
        Token what = command.statement().tokens().get(1);
        (what.is("MACRO") || what.is("FUNCTION") ? macros : views).remove(name);
        listTables(session);
      }
      case CREATE_TABLE -> {
        sourceReads.remove(name);
        listTables(session);
      }
      case CHANGE -> listTables(session);
      default -> {}
    }
  }

  private static void keep(Map<String, Command> definitions, Command command) {
    if (!command.has(Command.Modifier.IF_NOT_EXISTS)
        || !definitions.containsKey(command.targetKey())) {
      definitions.put(command.targetKey(), command);
    }
  }

  private void keepVariable(String name, Session session) {
    String holder = VARIABLES + "." + identifier(name);
    session.execute(
        "CREATE SCHEMA IF NOT EXISTS "
            + VARIABLES
            + "; CREATE OR REPLACE TABLE "
            + holder
            + " AS SELECT getvariable("
            + string(name)
            + ") AS value");
    settings.put("$" + name, "SET VARIABLE " + identifier(name) + " = (FROM " + holder + ")");
  }

  private void listTables(Session session) {
    tables =
        Set.copyOf(
            session.strings(
                "SELECT lower(table_name) FROM duckdb_tables() WHERE database_name = 'memory' AND schema_name = 'main'"));
  }
}
