package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Binds a map of arguments to each {@code $name} outside quotes. Unlike a task's parameter, an
 * argument is always a value, and never a name or a part of a string.
 *
 * @param variables those that the script sets, for which {@code $name} is DuckDB's shorthand
 */
record NamedArguments(Map<?, ?> values, Set<String> variables) {
  static boolean appearIn(List<Statement> script) {
    return script.stream().anyMatch(statement -> !placeholders(statement).isEmpty());
  }

  /** Those of a PREPARE are for EXECUTE. */
  private static List<Token> placeholders(Statement statement) {
    return Token.at(statement.tokens(), 0).is("PREPARE")
        ? List.of()
        : statement.tokens().stream()
            .filter(token -> token.kind() == Token.Kind.PARAMETER)
            .toList();
  }

  Statement bind(Statement statement) {
    var sql = new StringBuilder();
    int copied = 0;
    for (Token token : placeholders(statement)) {
      String name = token.text().replaceAll("[${}]", "");
      if (values.containsKey(name) || !variables.contains(Names.fold(name))) {
        Fragments.append(sql, statement.text().substring(copied, token.offset()));
        Fragments.append(sql, literal(name, () -> statement.place(token.offset())));
        copied = token.end();
      }
    }
    Fragments.append(sql, statement.text().substring(copied));
    return statement.withText(sql.toString());
  }

  private String literal(String name, Supplier<String> place) {
    if (!values.containsKey(name)) {
      throw new QueryException(
          "%s uses $%s, which the map of arguments lacks.%s"
              .formatted(
                  place.get(),
                  name,
                  Suggestions.didYouMean(
                      name, values.keySet().stream().map(String::valueOf).toList())));
    }
    try {
      return PositionalArguments.literal(values.get(name));
    } catch (TealrunException unusable) {
      throw new QueryException(
          place.get() + " cannot use $" + name + ". " + unusable.getMessage(), unusable);
    }
  }
}
