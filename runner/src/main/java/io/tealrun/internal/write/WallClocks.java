package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.duckdb.Session;

/** Turns wall clocks into instants, in a session's time zone. */
record WallClocks(String zone) {
  static final WallClocks UTC = new WallClocks("UTC");

  static WallClocks of(Session session) {
    return new WallClocks(session.setting("current_setting('TimeZone')"));
  }

  /**
   * The SQL of the instant at which clocks show a TIMESTAMP. It fails for a time that the clocks
   * skip, which DuckDB would move on top of a later one.
   */
  String instant(String wallClock, String column) {
    String cast = "CAST(" + wallClock + " AS TIMESTAMPTZ)";
    if (equals(UTC)) {
      // The cast consults a calendar, which takes far longer.
      return "CASE WHEN isfinite(%s) THEN make_timestamptz(epoch_us(%s)) ELSE %s END"
          .formatted(wallClock, wallClock, cast);
    }
    return "CASE WHEN CAST(%s AS TIMESTAMP) IS DISTINCT FROM %s THEN error(%s || %s::VARCHAR || %s) ELSE %s END"
        .formatted(
            cast,
            wallClock,
            string("Column " + column + " has the time "),
            wallClock,
            string(
                ", which does not exist in "
                    + zone
                    + " because the clocks skip it. Correct the value, say which zone it is in with AT TIME ZONE, or store it as timestamp_ntz."),
            cast);
  }
}
