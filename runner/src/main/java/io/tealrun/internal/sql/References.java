package io.tealrun.internal.sql;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one statement names, before any name is looked up. {@link Statement#references} finds them,
 * once. Names of functions and variables are in lower case.
 *
 * @param relations the dotted names of the tables and views that it reads, CTEs aside
 * @param feeds the dotted names that it spells out in order to read their changes
 * @param changed the dotted names of the tables that it changes
 * @param calls every name that a bracket follows, and so every macro that it may call
 * @param tableFunctions the table functions whose input the other components do not describe. Each
 *     is a macro, or could read anything.
 * @param paths the paths and wildcards that it reads and spells out
 * @param positions where in its text the tables and files are
 */
public record References(
    Set<List<String>> relations,
    Set<List<String>> feeds,
    Set<List<String>> changed,
    Set<String> calls,
    Set<String> tableFunctions,
    Set<String> variables,
    Set<String> paths,
    List<Effect> effects,
    Positions positions) {
  public static final String CHANGES = "changes";
  public static final String TABLE_CHANGES = "table_changes";
  public static final String TABLE_CHANGES_BY_PATH = "table_changes_by_path";

  /** These take a table's name, or SQL, as a value. */
  private static final Set<String> DYNAMIC =
      Set.of(
          "query",
          "query_table",
          "histogram",
          "histogram_values",
          "json_execute_serialized_sql",
          CHANGES,
          TABLE_CHANGES);

  /**
   * The parts of a table's name that is given as text, in which no name can hold a dot or a quote.
   */
  public static List<String> tableIn(String text) {
    return List.of(text.replaceAll("[\"`]", "").split("\\.", -1));
  }

  /**
   * Its {@link #feeds}, unless macros have taken the names of the functions that it calls for them.
   */
  public Set<List<String>> feeds(Predicate<String> isMacro) {
    return Stream.of(CHANGES, TABLE_CHANGES).filter(calls::contains).allMatch(isMacro)
        ? Set.of()
        : feeds;
  }

  public boolean has(Effect.Kind kind) {
    return effects.stream().anyMatch(effect -> effect.kind() == kind);
  }

  /** Whether it may read variables that are not among {@link #variables}. */
  public boolean mayReadUnnamedVariables() {
    return has(Effect.Kind.UNPARSED)
        || has(Effect.Kind.COMPUTES_VARIABLE_NAME)
        || tableFunctions.contains("query")
        || tableFunctions.contains("duckdb_variables")
        || (calls.contains("getvariable") && variables.isEmpty());
  }

  /** Whether it may read files, under whatever paths. */
  public boolean mayReadFiles() {
    return !paths.isEmpty() || !positions.files().isEmpty() || mayReadUnnamedTables();
  }

  /** Whether it may read tables that are not among {@link #relations}. */
  public boolean mayReadUnnamedTables() {
    return has(Effect.Kind.UNPARSED) || !Collections.disjoint(tableFunctions, DYNAMIC);
  }

  /** Whether its result follows from the rows of that one table. */
  public boolean dependOnlyOn(String table) {
    return relations.equals(Set.of(List.of(table)))
        && feeds.isEmpty()
        && tableFunctions.isEmpty()
        && !mayReadFiles()
        && !has(Effect.Kind.UNREPEATABLE);
  }
}
