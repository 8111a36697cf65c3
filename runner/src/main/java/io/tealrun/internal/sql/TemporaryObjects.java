package io.tealrun.internal.sql;

import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Warns of objects that are made without TEMP, though they are not stored. One that a later
 * statement reads has served a purpose, and so passes. A sequence never does, because it would give
 * the same numbers in the next run.
 */
public final class TemporaryObjects {
  private final Set<String> databases;

  /** {@code attached} names the databases that are open already, where objects do last. */
  public TemporaryObjects(Set<String> attached) {
    this.databases = new HashSet<>(attached);
  }

  /**
   * A warning for each such object that ends with the connection.
   *
   * @param shared which statements run on the connection. The others only count as readers.
   */
  public List<String> inScript(List<Statement> statements, Predicate<Statement> shared) {
    return warnings(
        statements, create -> shared.test(create.statement()) && !isStored(create), "connection");
  }

  /** In a script, so is a view that is named with its schema. */
  private static boolean isStored(Create create) {
    return create instanceof CreateTable
        || (create instanceof CreateView && create.target().size() > 1);
  }

  /** A warning for each such object among the statements of one task. */
  public List<String> inTask(List<Statement> statements) {
    return warnings(statements, create -> !(create instanceof CreateMacro), "task");
  }

  private List<String> warnings(
      List<Statement> statements, Predicate<Create> judged, String owner) {
    Map<Create, String> warnings = new LinkedHashMap<>();
    Map<String, List<Create>> unread = new HashMap<>();
    for (Statement statement : statements) {
      ParsedStatement parsed = statement.parsed();
      if (!unread.isEmpty()) {
        namesUsedBy(parsed).stream()
            .map(unread::remove)
            .filter(Objects::nonNull)
            .flatMap(List::stream)
            .forEach(warnings::remove);
      }
      if (parsed instanceof Attach attach) {
        databases.add(attach.database());
      } else if (parsed instanceof Create create && !create.temporary() && judged.test(create)) {
        List<String> name = create instanceof CreateObject object ? object.name() : create.target();
        String type = typeOf(create);
        if (name.isEmpty()
            || type.matches("INDEX|.*SECRET")
            || (name.size() > 1 && databases.contains(Names.fold(name.get(0))))) {
          continue;
        }
        warnings.put(
            create,
            statement.place()
                + ": The "
                + Names.fold(type)
                + " "
                + String.join(".", name)
                + " is temporary: it ends with this "
                + owner
                + ". "
                + advice(type));
        if (!type.equals("SEQUENCE")) {
          unread
              .computeIfAbsent(Names.fold(name.get(name.size() - 1)), unused -> new ArrayList<>())
              .add(create);
        }
      }
    }
    return List.copyOf(warnings.values());
  }

  /** To fill a table is not to read it. */
  private static List<String> namesUsedBy(ParsedStatement statement) {
    List<String> names = new ArrayList<>();
    for (List<String> name : statement.statement().dottedNames()) {
      if (!(statement instanceof Change) || !name.equals(statement.target())) {
        // A string may hold a query.
        name.forEach(part -> names.addAll(List.of(Names.fold(part).split("\\W+"))));
        name.forEach(part -> names.add(Names.fold(part)));
      }
    }
    return names;
  }

  private static String typeOf(Create create) {
    if (create instanceof CreateObject object) {
      return object.type();
    }
    return create instanceof CreateTable
        ? "TABLE"
        : create instanceof CreateView ? "VIEW" : "MACRO";
  }

  private static String advice(String type) {
    return switch (type) {
      case "TABLE" ->
          "To store it, give it a task of its own or put it in a script; otherwise say CREATE TEMP TABLE.";
      case "SEQUENCE" ->
          "The next run would give the same numbers again. For ids, add row_number() to the table's largest id; otherwise say CREATE TEMP SEQUENCE.";
      case "SCHEMA" -> "A lakehouse schema is made with its first table.";
      default -> "Say CREATE TEMP " + type + " if that is meant.";
    };
  }
}
