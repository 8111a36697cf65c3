package io.tealrun.internal.files;

import io.tealrun.internal.sql.Names;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells from its text whether a statement might bind with another meaning, rather than fail, if a
 * reader lacked some of its files' columns. It errs towards yes.
 */
final class OpenNames {
  private static final String NAME = "(?:\\w++|\"[^\"]++\")";
  private static final String NAMES = "\\(\\s*+" + NAME + "(?:\\s*+,\\s*+" + NAME + ")*+\\s*+\\)";
  private static final String KEYWORD = "(?:AND|OR|IN|ON|AS|OVER|USING|WHERE|EXCLUDE)\\b";

  /** Columns that are named by position, or matched without being named. */
  private static final Pattern UNNAMED =
      Pattern.compile(
          "(?i)\\)\\s*+(?:AS\\s++)?(?!%1$s)%2$s\\s*+%3$s|%3$s\\s*+AS\\s*+(?:NOT\\b|MATERIALIZED|\\()|\\bNATURAL\\b|#\\d"
              .formatted(KEYWORD, NAME, NAMES));

  /** The group is unset where a subquery can see the columns of the query around it. */
  private static final Pattern SUBQUERY =
      Pattern.compile(
          "(?i)(^|\\b(?:FROM|AS|COPY|MATERIALIZED|UNION|ALL))?\\s*+\\(\\s*+(?:SELECT|FROM|WITH)\\b");

  private static final Pattern ALIAS =
      Pattern.compile(
          "(?i)(?:\\bAS\\s++|'\\s++)(%1$s)(?=\\s*+(?:,|FROM\\b|WHERE\\b))".formatted(NAME));

  private OpenNames() {}

  /** {@code isColumn} tells the names, in lower case, that the reader is known to have. */
  static boolean areIn(String statement, Predicate<String> isColumn) {
    return UNNAMED.matcher(statement).find()
        || SUBQUERY.matcher(statement).results().anyMatch(query -> query.group(1) == null)
        || ALIAS
            .matcher(statement)
            .results()
            .map(alias -> Names.fold(alias.group(1).replace("\"", "")))
            .anyMatch(alias -> !isColumn.test(alias) && isUsedAgain(alias, statement));
  }

  private static boolean isUsedAgain(String alias, String statement) {
    Pattern use = Pattern.compile("(?i)(?<![\\w./])" + Pattern.quote(alias) + "(?![\\w.(/])");
    return use.matcher(statement).results().count() > 1;
  }
}
