package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The objects that a task or a script has made so far, by name in lower case. */
final class Scope {
  /**
   * A view or macro, whose names are looked up each time it is used.
   *
   * @param standIn whether a lakehouse table of that name would be used in its place
   */
  record Definition(Command command, Mentions mentions, boolean standIn) {}

  final Map<String, Definition> views = new HashMap<>();
  final Map<String, Definition> macros = new HashMap<>();

  /** Each scratch table, with the lakehouse tables that its rows came from. */
  final Map<String, Set<TableName>> tables = new HashMap<>();

  /** Each variable, with the lakehouse tables that its value came from. */
  final Map<String, Set<TableName>> variables = new HashMap<>();

  boolean hasRelation(String key) {
    return views.containsKey(key) || tables.containsKey(key);
  }

  /** Takes in the effect of a statement that read {@code sources}. */
  void apply(Command command, Mentions mentions, Set<TableName> sources) {
    String key = key(command.target());
    boolean ifAbsent = command.has(Command.Modifier.IF_NOT_EXISTS);
    switch (command.kind()) {
      case CREATE_VIEW, CREATE_MACRO ->
          (command.kind() == Command.Kind.CREATE_VIEW ? views : macros)
              .merge(
                  key,
                  new Definition(command, mentions, ifAbsent),
                  (old, fresh) -> ifAbsent ? old : fresh);
      case CREATE_TABLE ->
          tables.merge(key, new HashSet<>(sources), (old, fresh) -> ifAbsent ? old : fresh);
      case INSERT, CHANGE ->
          Optional.ofNullable(tables.get(key)).ifPresent(known -> known.addAll(sources));
      case SET_VARIABLE -> variables.put(key, sources);
      case DROP -> {
        if (dropsMacro(command)) {
          macros.remove(key);
        } else {
          views.remove(key);
          tables.remove(key);
        }
      }
      default -> {}
    }
  }

  static boolean dropsMacro(Command drop) {
    Token what = drop.statement().tokens().get(1);
    return what.is("MACRO") || what.is("FUNCTION");
  }

  static String key(List<String> name) {
    return Mentions.lower(String.join(".", name));
  }
}
