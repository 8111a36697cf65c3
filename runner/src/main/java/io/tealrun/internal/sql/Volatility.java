package io.tealrun.internal.sql;

import java.util.List;
import java.util.Set;

/** The functions and keywords whose value does not follow from their arguments. */
public final class Volatility {
  /**
   * Starts the name under which DuckDB knows a Java function, whose code may change at any time.
   * Stored digests of SQL depend on it.
   */
  public static final String JAVA_FUNCTION = "tealrun_java_";

  private static final Set<String> KEYWORDS =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "current_catalog",
          "current_schema");

  /** DuckDB's catalog calls the local ones consistent. */
  private static final Set<String> CLOCK =
      Set.of(
          "now",
          "today",
          "ago",
          "get_current_time",
          "get_current_timestamp",
          "transaction_timestamp",
          "current_localtime",
          "current_localtimestamp");

  private static final Set<String> FUNCTIONS =
      Set.of(
          // The server's clock.
          "pg_postmaster_start_time",
          "pg_conf_load_time",
          // Chance and counters.
          "random",
          "setseed",
          "uuid",
          "uuidv4",
          "uuidv7",
          "gen_random_uuid",
          "nextval",
          "currval",
          "setval",
          // The session and the engine.
          "current_database",
          "current_schemas",
          "current_setting",
          "in_search_path",
          "current_query",
          "current_query_id",
          "current_connection_id",
          "current_transaction_id",
          "txid_current",
          "stats",
          "vector_type",
          "version",
          "getenv",
          "get_block_size",
          "format_type",
          "pg_get_constraintdef",
          "pg_get_viewdef",
          // Effects, and the macros that have them.
          "error",
          "assert_true",
          "json_group_object",
          "sleep_ms",
          "pg_sleep",
          "write_log");

  private Volatility() {}

  /** Whether the name that these tokens start with is such a keyword, or starts such a call. */
  static boolean startsAt(List<Token> tokens) {
    var in = new TokenCursor(tokens);
    String name = Names.fold(in.next().unquoted());
    if (!in.accept("(")) {
      return KEYWORDS.contains(name);
    } else if (name.equals("age")) { // With one argument it counts from today.
      in.skipTo(",", ")");
      return !in.at(",");
    }
    return KEYWORDS.contains(name)
        || CLOCK.contains(name)
        || FUNCTIONS.contains(name)
        || name.startsWith(JAVA_FUNCTION);
  }

  /** Whether such a keyword or function gives the present time. */
  static boolean readsClock(String name) {
    return CLOCK.contains(name) || name.matches("current_(date|time|timestamp)|localtime(stamp)?");
  }
}
