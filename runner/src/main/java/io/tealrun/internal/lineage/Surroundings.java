package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.SharedObjects;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.lineage.Scope.Definition;
import io.tealrun.internal.sql.Command;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean outside a task: what the script has made so far, then the connection's objects,
 * then tables.
 */
final class Surroundings implements AutoCloseable {
  private final Sessions sessions;
  private final SharedObjects connection;
  private final Scope script = new Scope();
  private final Set<String> dropped = new HashSet<>();
  private final Set<TableName> written = new HashSet<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<Command, Definition> parsed = new HashMap<>();
  private final Map<String, Set<String>> answers = new HashMap<>();
  private boolean attaches;

  private @Nullable Session session;

  Surroundings(Sessions sessions) {
    this.sessions = sessions;
    this.connection = sessions.shared();
  }

  Mentions read(Command command) {
    return new Mentions(command, query -> new DuckParser(this::session).parse(query));
  }

  void noteShared(Command command, Mentions mentions, Set<TableName> sources) {
    script.apply(command, mentions, sources);
    switch (command.kind()) {
      case DROP -> {
        if (!Scope.dropsMacro(command)) {
          dropped.add(command.targetKey());
        }
      }
      case SETTING -> settings.put(command.targetKey(), command.statement().text());
      case CREATE_OTHER -> settings.put(command.statement().text(), command.statement().text());
      case ATTACH -> attaches = true;
      default -> {}
    }
  }

  void noteWritten(TableName table) {
    written.add(table);
  }

  boolean isWritten(List<String> name) {
    return table(name).filter(written::contains).isPresent();
  }

  boolean defines(String relation) {
    return view(relation).isPresent() || scratchTable(relation).isPresent();
  }

  Optional<Definition> view(String name) {

    return definition(
        script.views.get(name), connection.view(name).filter(unused -> !dropped.contains(name)));
  }

  Optional<Definition> macro(String name) {
    return definition(script.macros.get(name), connection.macro(name));
  }

  private Optional<Definition> definition(
      @Nullable Definition ofScript, Optional<Command> ofConnection) {
    if (ofScript != null && (ofConnection.isEmpty() || !ofScript.standIn())) {
      return Optional.of(ofScript);
    }
    // A table may have been made under that name since.
    return ofConnection.map(
        found ->
            parsed.computeIfAbsent(found, command -> new Definition(command, read(command), true)));
  }

  /** The known sources of a temporary table; empty if there is no such table. */
  Optional<Set<TableName>> scratchTable(String name) {
    return Optional.ofNullable(script.tables.get(name))
        .or(
            () ->
                connection.hasTable(name) && !dropped.contains(name)
                    ? Optional.of(Set.of())
                    : Optional.empty());
  }

  Set<TableName> sourcesOfVariable(String name) {
    return script.variables.getOrDefault(name, Set.of());
  }

  List<String> settings() {
    return Stream.concat(connection.settings().stream(), settings.values().stream()).toList();
  }

  Optional<TableName> table(List<String> name) {
    return sessions.lakehouse().nameOnPaper(name);
  }

  boolean isCatalogView(List<String> name) {
    String key = Scope.key(name);
    return key.matches("(.*\\.)?(information_schema|pg_catalog)\\..*")
        || (key.matches("(.*\\.)?(duckdb|pg|sqlite|pragma)_.*")
            && ask("SELECT view_name FROM duckdb_views() WHERE internal")
                .contains(Mentions.lower(name.get(name.size() - 1))));
  }

  boolean mayBeDatabase(String name) {
    return attaches || ask("SELECT lower(database_name) FROM duckdb_databases()").contains(name);
  }

  private Set<String> ask(String query) {
    return answers.computeIfAbsent(query, sql -> Set.copyOf(session().strings(sql)));
  }

  private Session session() {
    if (session == null) {
      session = sessions.database().session();
    }
    return session;
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
