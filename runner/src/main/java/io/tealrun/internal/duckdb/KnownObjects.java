package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.internal.sql.Names;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What sessions have made in one {@link DuckConnection}'s catalog, and when each object must go.
 * Schemas and views are left over for a later session that would define them in the same way. A
 * left-over view may show an old version of its table, so it is dropped before SQL could reach it.
 */
final class KnownObjects {
  private static final int MAX_LEFT_OVER = 100;
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\W+");

  /**
   * An object of DuckDB's catalog. Spellings that DuckDB takes for the same are equal.
   *
   * @param type its keyword in a CREATE
   * @param parent the SQL for the catalog or schema that holds it
   */
  record Name(String type, String parent, String name) {
    Name {
      parent = Names.fold(parent);
      name = Names.fold(name);
    }

    String sql() {
      return parent + "." + identifier(name);
    }

    /** A view may have gone with its schema. */
    private String drop() {
      return "DROP " + type + " IF EXISTS " + sql() + " CASCADE";
    }
  }

  /** The statement that made each object, of this session and of earlier ones. */
  private final Map<Name, String> defined = new HashMap<>();

  private final Map<Name, String> leftOver = new HashMap<>();
  private final Set<Name> ofThisSessionOnly = new LinkedHashSet<>();
  private boolean spared;

  /** Whether an earlier session has left the object as this statement would make it. */
  boolean isLeftOver(Name object, String create) {
    return create.equals(leftOver.get(object));
  }

  void noteDefined(Name object, String create) {
    leftOver.remove(object);
    defined.put(object, create);
  }

  void dropAtEnd(Name object) {
    ofThisSessionOnly.add(object);
  }

  /** Says whether the SQL to come reads nothing but what it spells out. */
  void spare(boolean isSpelledOut) {
    spared = isSpelledOut;
  }

  /** Drops what is left over and within this SQL's reach. */
  void readyFor(String sql, Executor connection) throws SQLException {
    for (Name object : leftOverToDrop(sql)) {
      connection.execute(object.drop());
      leftOver.remove(object);
    }
  }

  private List<Name> leftOverToDrop(String sql) {
    List<Name> all = List.copyOf(leftOver.keySet());
    if (all.isEmpty() || !spared || all.size() > MAX_LEFT_OVER) {
      return all;
    }
    Set<String> words = new HashSet<>(wordsOf(sql));
    words.add("");
    List<Name> named =
        all.stream().filter(object -> words.containsAll(wordsOf(object.name()))).toList();
    // A schema takes its views with it.
    return named.stream().allMatch(object -> object.type().equals("VIEW")) ? named : all;
  }

  private static List<String> wordsOf(String text) {
    return List.of(BETWEEN_WORDS.split(Names.fold(text), -1));
  }

  void endSession(Executor connection) throws SQLException {
    spared = false;
    leftOver.putAll(defined);
    defined.clear();
    for (Name object : ofThisSessionOnly) {
      leftOver.remove(object);
      connection.execute(object.drop());
    }
    ofThisSessionOnly.clear();
  }

  /** Runs SQL on the connection. */
  interface Executor {
    void execute(String sql) throws SQLException;
  }
}
