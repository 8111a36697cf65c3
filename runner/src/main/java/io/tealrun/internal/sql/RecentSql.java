package io.tealrun.internal.sql;

import io.tealrun.internal.util.BoundedCache;
import java.util.List;

/**
 * The statements of the SQL that programs have run lately. They run the same SQL many times, and a
 * {@link Statement} keeps what has been worked out about it. Threads may share this.
 */
public final class RecentSql {
  private static final int MAX_LENGTH = 8192;

  /** Each script weighs its length. */
  private static final BoundedCache<String, List<Statement>> SCRIPTS =
      new BoundedCache<>(32 * MAX_LENGTH);

  private RecentSql() {}

  public static List<Statement> statementsOf(String sql) {
    List<Statement> script = SCRIPTS.get(sql).orElse(null);
    if (script == null) {
      script = List.copyOf(Statement.split("SQL", sql));
      if (sql.length() <= MAX_LENGTH
          && script.stream().map(Statement::parsed).allMatch(RecentSql::isWorthKeeping)) {
        SCRIPTS.put(sql, script, 1 + sql.length());
      }
    }
    return script;
  }

  /**
   * Other statements are seldom repeated, and may hold a secret, which is not to outlast its
   * connection.
   */
  private static boolean isWorthKeeping(ParsedStatement statement) {
    return statement.returnsRows() || statement instanceof ParsedStatement.CreateView;
  }
}
