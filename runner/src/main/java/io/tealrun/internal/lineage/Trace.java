package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.Scope.Definition;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows one task's names, through views and macros, to what lies outside the task. When unsure,
 * it says more.
 */
final class Trace {
  private static final Set<String> DUCKDB_SCHEMAS = Set.of("main", "temp", "memory");

  private final Surroundings outside;
  private final Scope own = new Scope();
  private final Set<Mentions> followed = new HashSet<>();
  private final Deque<Mentions> waiting = new ArrayDeque<>();
  private final Set<TableName> reads = new LinkedHashSet<>();
  private final Set<String> files = new LinkedHashSet<>();
  private final Set<String> definitions = new LinkedHashSet<>();
  private final List<String> unknown = new ArrayList<>();
  private final List<String> unrepeatable = new ArrayList<>();

  Trace(Surroundings outside) {
    this.outside = outside;
    own.tables.put("tealrun_result", new HashSet<>());
  }

  /** Takes in a statement whose effect ends with the task. */
  void addOwn(Command command, Mentions mentions) {
    add(command, mentions);
    if (command.kind() == Command.Kind.DROP) {
      followed.clear(); // A name that it hid may mean a table from here on.
    } else if (command.kind() == Command.Kind.SETTING && !command.targetKey().equals("timezone")) {
      unknown.add("it changes the setting " + command.targetKey() + ", which other tasks may see");
    }
    mentions.changed.stream()
        .filter(name -> !own.hasRelation(Scope.key(name)))
        .forEach(
            name ->
                unknown.add("it changes " + String.join(".", name) + ", which it did not make"));
    if (command.kind() == Command.Kind.DROP
        && !own.hasRelation(Scope.key(command.target()))
        && outside.scratchTable(command.targetKey()).isPresent()) {
      unknown.add("it drops " + command.targetKey() + ", which it did not make");
    }
    own.apply(command, mentions, Set.of());
  }

  /** Takes in what a statement reads. */
  void add(Command command, Mentions mentions) {
    Statement statement = command.statement();
    switch (command.kind()) {
      case CREATE_TABLE, CREATE_VIEW -> {
        if (command.has(Command.Modifier.IF_NOT_EXISTS)) {
          followRelation(command.target());
        }
      }
      case DROP -> {
        if (!Scope.dropsMacro(command)
            && !own.hasRelation(Scope.key(command.target()))
            && !outside.defines(command.targetKey())) {
          outside
              .table(command.target())
              .ifPresent(reads::add); // It is refused once that table exists.
        }
      }
      case CREATE_OTHER, CHANGE -> {
        boolean unread =
            command.kind() == Command.Kind.CREATE_OTHER
                ? has(statement, "SELECT", "FROM", "SECRET")
                : statement.tokens().get(0).is("ALTER") && has(statement, "RENAME");
        if (unread) {
          cannotFollow(statement);
        }
      }
      case OTHER, ATTACH, USE, TRANSACTION -> cannotFollow(statement);
      default -> {}
    }
    follow(mentions);
    while (!waiting.isEmpty()) {
      resolve(waiting.remove());
    }
  }

  TaskLineage footprint(Optional<TableName> writes) {
    Optional<String> whyUnknown = unknown.stream().findFirst();
    return new TaskLineage(
        Set.copyOf(reads),
        writes,
        whyUnknown,
        List.copyOf(files),
        unrepeatable.stream().findFirst().or(() -> whyUnknown),
        Stream.concat(outside.settings().stream(), definitions.stream()).toList());
  }

  private void resolve(Mentions mentions) {
    unknown.addAll(mentions.unknown);
    unrepeatable.addAll(mentions.unrepeatable);
    files.addAll(mentions.files);
    if (mentions.files.stream()
        .anyMatch(file -> file.matches("(?is).*(lakehouse|[0-9a-f-]{36})[/\\\\]Tables[/\\\\].*"))) {
      unknown.add("it reads a table's files directly");
    }
    mentions.relations.forEach(this::followRelation);
    for (String name : mentions.calls) {
      Optional.ofNullable(own.macros.get(name)).ifPresent(macro -> follow(macro.mentions()));
      outside.macro(name).ifPresent(this::followOutside);
    }
    mentions.otherTableFunctions.stream()
        .filter(name -> !own.macros.containsKey(name) && outside.macro(name).isEmpty())
        .forEach(name -> unknown.add("it reads through " + name + "()"));
    for (String name : mentions.variables) {
      if (!own.variables.containsKey(name)) {
        unrepeatable.add("it uses the connection's variable " + name);
        reads.addAll(outside.sourcesOfVariable(name));
      }
    }
  }

  private void followRelation(List<String> name) {
    String key = Scope.key(name);
    String first = Mentions.lower(name.isEmpty() ? "" : name.get(0));
    String last = Mentions.lower(name.isEmpty() ? "" : name.get(name.size() - 1));
    boolean local = name.size() == 1 || DUCKDB_SCHEMAS.contains(first);
    Optional<Set<TableName>> scratch = outside.scratchTable(last).filter(unused -> local);
    if (own.hasRelation(key) || (local && own.hasRelation(last))) {
      Optional.ofNullable(own.views.getOrDefault(key, own.views.get(last)))
          .ifPresent(view -> follow(view.mentions()));
      if (!own.hasRelation(key) && first.equals("main")) {
        outside.table(name).ifPresent(reads::add);
      }
    } else if (scratch.isPresent()) {
      unrepeatable.add("it reads the temporary table " + last);
      reads.addAll(scratch.get());
    } else if (outside.isCatalogView(name)) {
      unknown.add("it reads the catalog through " + key);
    } else {
      Optional<Definition> view = outside.view(last);
      view.ifPresent(this::followOutside);
      if (name.size() > 1 && outside.mayBeDatabase(first)) {
        unrepeatable.add("it reads " + key + ", which may be outside the lakehouse");
      }
      if (view.isEmpty() || name.size() > 1 || view.get().standIn() || outside.isWritten(name)) {
        outside
            .table(name)
            .ifPresentOrElse(
                reads::add, () -> unknown.add("it reads " + key + ", which is no lakehouse table"));
      }
    }
  }

  private void followOutside(Definition definition) {
    definitions.add(definition.command().statement().text());
    follow(definition.mentions());
  }

  private void follow(Mentions mentions) {
    if (followed.add(mentions)) {
      waiting.add(mentions);
    }
  }

  private void cannotFollow(Statement statement) {
    unknown.add(
        "it runs "
            + statement.tokens().get(0).text().toUpperCase(Locale.ROOT)
            + " at "
            + statement.place());
  }

  private static boolean has(Statement statement, String... words) {
    return statement.tokens().stream().anyMatch(token -> Stream.of(words).anyMatch(token::is));
  }
}
