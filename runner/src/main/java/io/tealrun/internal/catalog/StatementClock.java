package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.References;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Stops the clock for the length of a statement. Files are chosen by one plan and read by another,
 * and {@code WHERE day = current_date} has to mean the same in both.
 */
final class StatementClock {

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
  private final Set<String> overridden = new HashSet<>();
  private boolean used;

  StatementClock(Session session) {
    this.session = session;
  }

  /** Keeps the time of the last statement, if that read the clock. */
  void holdFor(References references) {
    if (!used) {
      advanceFor(references);
    }
  }

  /** Called before every statement, since a view made by an earlier one may read the clock. */
  void advanceFor(References references) {
    boolean first = !used && references.has(Effect.Kind.READS_CLOCK);
    used |= first;
    if (used) {
      session.execute("SET VARIABLE tealrun__now = system.main.now()");
    }
    if (first) {
      overridden.addAll(FUNCTIONS.keySet());
      FUNCTIONS.forEach(
          (name, type) ->
              session.execute(
                  "CREATE TEMP MACRO "
                      + identifier(name)
                      + "() AS getvariable('tealrun__now')::"
                      + type));
    }
  }

  /** Leaves a function's name to the user's own macro, which would otherwise be hidden. */
  void release(String function) {
    if (overridden.remove(function)) {
      session.execute("DROP MACRO temp.main." + identifier(function));
    }
  }
}
