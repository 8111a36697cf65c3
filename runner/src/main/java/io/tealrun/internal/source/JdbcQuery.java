package io.tealrun.internal.source;

import io.tealrun.QueryException;
import io.tealrun.RawSql;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database's query with a placeholder for each {@code $name}, and the values to bind. */
final class JdbcQuery {
  private static final String PLACE = "The database query";
  private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$\\{?([A-Za-z_]\\w*)");

  private final StringBuilder sql = new StringBuilder();
  private final List<Token> significant = new ArrayList<>();
  private final List<Placeholder> placeholders = new ArrayList<>();

  /**
   * @param watermarks the parameters whose values come from the lakehouse
   */
  JdbcQuery(
      String query, Map<String, @Nullable Object> params, Set<String> watermarks, Dialect dialect) {
    if (!dialect.escapesQuestionMarks() && !query.contains("$")) {
      sql.append(query); // Its dialect may quote in ways that the tokenizer does not know.
      return;
    }
    List<Token> tokens = Tokenizer.tokenize(PLACE, query, dialect.syntax());
    tokens.stream().filter(Token::significant).forEach(significant::add);
    for (Token token : tokens) {
      switch (token.kind()) {
        case PARAMETER -> {
          String name = token.text().replaceAll("[${}]", "");
          Comparison comparison = Comparison.at(significant, significant.indexOf(token));

          for (Object value : appendMarks(name, params)) {
            placeholders.add(new Placeholder(name, value, watermarks.contains(name), comparison));
          }
        }
        case STRING, ESCAPE_STRING, QUOTED_NAME -> sql.append(withoutParameters(token, params));
        default ->
            sql.append(dialect.escapesQuestionMarks() && token.is("?") ? "??" : token.text());
      }
    }
  }

  List<Placeholder> placeholders() {
    return Collections.unmodifiableList(placeholders);
  }

  /** Its significant tokens, if it has parameters. */
  List<Token> tokens() {
    return Collections.unmodifiableList(significant);
  }

  String sql() {
    return sql.toString();
  }

  private static String withoutParameters(Token quoted, Map<String, @Nullable Object> params) {
    Matcher reference = REFERENCE.matcher(quoted.text());
    while (reference.find()) {
      if (params.containsKey(reference.group(1))) {
        throw new QueryException(
            PLACE
                + " has $"
                + reference.group(1)
                + " inside quotes. It is bound as a value, so write it without them.");
      }
    }
    return quoted.text();
  }

  /** Returns the values that the marks stand for. */
  private Collection<?> appendMarks(String name, Map<String, @Nullable Object> params) {
    if (!params.containsKey(name)) {
      throw new QueryException(
          PLACE
              + " uses $"
              + name
              + ", which has no value."
              + Suggestions.didYouMean(name, params.keySet())
              + " Pass --param "
              + name
              + "=…");
    }
    Object value = params.get(name);
    if (value instanceof Collection<?> list && !list.isEmpty()) {
      sql.append('(').append(String.join(", ", Collections.nCopies(list.size(), "?"))).append(')');
      return list;
    } else if (value instanceof Collection || value instanceof Map || value instanceof RawSql) {
      throw new QueryException(
          PLACE + " cannot bind $" + name + ". Give it one value, or a list of at least one.");
    }
    sql.append('?');
    return Collections.singletonList(value);
  }
}
