package io.tealrun.internal.write;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Works out the versions of an scd2 table that has no sequence, where a change dates from its
 * write.
 */
record SnapshotHistory(Versions versions, boolean endsMissingKeys) {
  private static final String LATEST = "tealrun__latest";
  private static final String TOUCHED = "tealrun__touched";

  /**
   * Fills {@link Versions#OLD} with the current versions, and {@link MergeJoin#SOURCE} with what
   * takes their place.
   */
  void fill(String table) {
    Events events = versions.events();
    EventSql sql = events.sql();
    sql.keep(LATEST, events.latest());
    sql.keep(TOUCHED, events.touchedKeys());
    String rows = table;
    if (!endsMissingKeys) {
      rows =
          sql.count(TOUCHED) == 0
              ? "(FROM " + table + " WHERE false)"
              : sql.withKeysOf(table, TOUCHED);
    }
    versions.keepOld(rows, "valid_to IS NULL");
    sql.keep(
        MergeJoin.SOURCE,
        """
        WITH s AS (FROM %1$s WHERE NOT %2$s)
        SELECT %4$s, coalesce(t.valid_from, %7$s) AS valid_from, NULL::TIMESTAMPTZ AS valid_to
        FROM s LEFT JOIN %3$s t ON %6$s
        UNION ALL
        SELECT %5$s, t.valid_from, %7$s FROM %3$s t ANTI JOIN s ON %6$s"""
            .formatted(
                LATEST,
                Events.DELETED,
                Versions.OLD,
                EventSql.names("s.", events.given()),
                EventSql.names("t.", events.given()),
                sql.sameKey("t", "s") + " AND NOT " + EventSql.differ(versions.tracked(), "t", "s"),
                stamp(rows)));
  }

  /** The time of the write, which is after all of these rows' even if a clock is wrong. */
  private String stamp(String rows) {
    EventSql sql = versions.events().sql();
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    String query =
        "SELECT greatest(%s, max(epoch_us(valid_from)) + 1, max(epoch_us(valid_to)) + 1) FROM %s"
            .formatted(now, rows);
    return "make_timestamptz(%s::BIGINT)"
        .formatted(
            sql.writer().session().followUp(sql.writer().sql(query), sql.duckdb()::strings).get(0));
  }
}
