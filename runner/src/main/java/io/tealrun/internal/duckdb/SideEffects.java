package io.tealrun.internal.duckdb;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from SQL's text what it may leave behind in DuckDB. It errs only towards more. */
final class SideEffects {
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)(EXPLAIN (\\(FORMAT JSON\\) )?)?((SELECT|FROM|WITH|VALUES|DESCRIBE)\\b|(COPY )?\\()");

  /** A PIVOT makes types, and the functions change their connection. */
  private static final List<String> LASTING =
      List.of(";", "pivot", "setseed", "nextval", "enable_", "disable_");

  private static final Pattern CHANGES_ROWS = Pattern.compile("(?i)(CREATE|INSERT|UPDATE)\\b");
  private static final Pattern SETTING =
      Pattern.compile("(?i)\\b(SET|RESET|PRAGMA)\\b(?! VARIABLE )");

  private static final Pattern PLAIN_SETTING =
      Pattern.compile(
          "(?i)(RE)?SET\\s+((SESSION|GLOBAL)\\s+)?(TimeZone|TIME ZONE|Calendar|threads|memory_limit|default_null_order|default_order|preserve_insertion_order)(\\s*=?\\s*(TO\\s+)?('[^']*'|\\w+))?");

  private SideEffects() {}

  /** Whether SQL only gives a constant to a setting that has no bearing on what names mean. */
  static boolean isPlainSetting(String sql) {
    return PLAIN_SETTING.matcher(sql).matches();
  }

  static boolean mayChangeSession(String sql) {
    return !QUERY.matcher(sql).lookingAt()
        || LASTING.stream().anyMatch(sql.toLowerCase(Locale.ROOT)::contains);
  }

  /** It is asked of SQL that {@linkplain #mayChangeSession may change its session}. */
  static boolean mayChangeSettings(String sql) {
    return !CHANGES_ROWS.matcher(sql).lookingAt() && SETTING.matcher(sql).find();
  }
}
