package io.tealrun.internal.sql;

import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts values into SQL so that they stay values. Statements keep their lines. */
public final class Parameters {
  /** Matches {@code $name} or <code>${name}</code>, in the group {@code bare} or {@code braced}. */
  public static final String REFERENCE =
      "\\$(?:(?<bare>[A-Za-z_]\\w*)|\\{(?<braced>[A-Za-z_]\\w*)})";

  private Parameters() {}

  /** Replaces each {@code $name}, bare or inside quotes, in one pass. */
  public static List<Statement> substitute(
      List<Statement> script, Map<String, @Nullable Object> params) {
    var named = new NamedParameters(params, variablesSetBy(script));
    return script.stream().map(named::substitute).toList();
  }

  /**
   * The parameters with their whole numbers as text, for a predicate that deletes rows. Such text
   * is still a number to a numeric column, but {@code code = $id} with 7 does not match the code
   * 007.
   */
  public static Map<String, @Nullable Object> numbersAsText(Map<String, @Nullable Object> params) {
    Map<String, @Nullable Object> changed = new HashMap<>(params);
    changed.replaceAll(
        (name, value) ->
            value instanceof Number && NumericText.isWhole(Literals.text(value))
                ? Literals.text(value)
                : value);
    return changed;
  }

  /**
   * Replaces each {@code ?}, each {@code $1} or, given one map, each {@code $name} with a typed
   * literal.
   */
  public static List<Statement> bindArguments(List<Statement> script, List<@Nullable Object> args) {
    if (args.size() == 1
        && args.get(0) instanceof Map<?, ?> named
        && countPlaceholders(script) == 0
        && NamedArguments.appearIn(script)) {
      return script.stream().map(new NamedArguments(named, variablesSetBy(script))::bind).toList();
    }
    var positional = new PositionalArguments(args);
    List<Statement> bound = script.stream().map(positional::bind).toList();
    positional.requireAllUsed(script.isEmpty() ? "The SQL" : script.get(0).place());
    return bound;
  }

  /** How many arguments its {@code ?} or {@code $1} take. */
  public static int countPlaceholders(List<Statement> script) {
    var positional = new PositionalArguments(Collections.nCopies(Integer.MAX_VALUE, null));
    script.forEach(positional::bind);
    return positional.highestUsed();
  }

  /** The lower-case names of DuckDB variables, for which {@code $name} is DuckDB's shorthand. */
  private static Set<String> variablesSetBy(List<Statement> script) {
    return script.stream()
        .map(Statement::tokens)
        .filter(words -> words.size() > 2 && words.get(0).is("SET") && words.get(1).is("VARIABLE"))
        .map(words -> Names.fold(words.get(2).unquoted()))
        .collect(toSet());
  }
}
