package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Stops the clock for the length of a statement. Files are chosen by one plan and read by another,
 * and {@code WHERE day = current_date} has to mean the same in both.
 */
final class StatementClock {
  private static final Pattern READS_CLOCK =
      Pattern.compile(
          "(?i)now|today|ago|(get_)?current_(date|time|timestamp)|(current_)?localtime(stamp)?|transaction_timestamp");
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "now",
          "TIMESTAMPTZ",
          "get_current_timestamp",
          "TIMESTAMPTZ",
          "transaction_timestamp",
          "TIMESTAMPTZ",
          "current_date",
          "DATE",
          "today",
          "DATE",
          "current_localtimestamp",
          "TIMESTAMP",
          "get_current_time",
          "TIMETZ",
          "current_localtime",
          "TIMESTAMP::TIME");

  private final Session session;
  private boolean used;

  StatementClock(Session session) {
    this.session = session;
  }

  /** Keeps the time of the last statement, if that read the clock. */
  void holdFor(Statement statement) {
    if (!used) {
      advanceFor(statement);
    }
  }

  /** Called before every statement, since a view made by an earlier one may read the clock. */
  void advanceFor(Statement statement) {
    boolean first =
        !used
            && statement.tokens().stream()
                .anyMatch(
                    token -> token.isName() && READS_CLOCK.matcher(token.unquoted()).matches());
    used |= first;
    if (used) {
      session.execute("SET VARIABLE tealrun_now = system.main.now()");
    }
    if (first) {
      FUNCTIONS.forEach(
          (name, type) ->
              session.execute(
                  "CREATE TEMP MACRO "
                      + identifier(name)
                      + "() AS getvariable('tealrun_now')::"
                      + type));
    }
  }
}
