package io.tealrun.ai;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNullElse;

import io.tealrun.RawSql;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message with its parameters in place, and gaps for the values of a row. It is read in one pass
 * and filled by concatenation, so nothing in a parameter or a row is ever taken for a placeholder.
 *
 * @param texts what comes before each column, and then what comes after the last
 */
record Template(List<String> texts, List<String> columns) {
  /** Quotes and colons are left out, so that an example of JSON is plain text. */
  private static final String COLUMN = "\\{(?<column>[^{}\"':\\n]+)}";

  private static final String ESCAPED = "\\{(?<escaped>\\{[^{}\"':\\n]+})}|\\$\\$";

  private static final Pattern PLACEHOLDER =
      Pattern.compile(String.join("|", ESCAPED, Parameters.REFERENCE, COLUMN));

  /** {@code place} is what an error calls the template. */
  static Template parse(String place, String template, Map<String, @Nullable Object> params) {
    List<String> texts = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    var text = new StringBuilder();
    int copied = 0;
    for (Matcher found = PLACEHOLDER.matcher(template); found.find(); copied = found.end()) {
      text.append(template, copied, found.start());
      String name = found.group("bare") != null ? found.group("bare") : found.group("braced");
      if (Secrets.cover(template, found.start())) {
        text.append(found.group());
      } else if (name != null) {
        text.append(parameter(place, name, params));
      } else if (found.group("column") != null) {
        texts.add(text.toString());
        columns.add(found.group("column").strip());
        text.setLength(0);
      } else {
        text.append(requireNonNullElse(found.group("escaped"), "$"));
      }
    }
    texts.add(text.append(template, copied, template.length()).toString());
    return new Template(List.copyOf(texts), List.copyOf(columns));
  }

  private static String parameter(String place, String name, Map<String, @Nullable Object> params) {
    if (!params.containsKey(name)) {
      throw new TealrunException(
          "%s uses $%s, which has no value.%s Pass it with --param, or write $$ for a dollar sign."
              .formatted(place, name, Suggestions.didYouMean(name, params.keySet())));
    }
    Object value = params.get(name);
    if (value == null
        || value instanceof Collection
        || value instanceof Map
        || value instanceof RawSql) {
      throw new TealrunException(place + " cannot use $" + name + ", which has no text.");
    }
    return Literals.text(value);
  }

  /** The SQL for the message about a row of this relation. It is NULL if one of its columns is. */
  String sql(String relation) {
    var sql = new StringBuilder("(" + string(texts.get(0)));
    for (int i = 0; i < columns.size(); i++) {
      sql.append(
          " || %s.%s::VARCHAR || %s"
              .formatted(relation, identifier(columns.get(i)), string(texts.get(i + 1))));
    }
    return sql.append(')').toString();
  }
}
