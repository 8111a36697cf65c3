package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TimeZone;

/**
 * The statements that give a session its time zone and calendar, which would otherwise be the
 * machine's.
 */
public final class TimeSettings {
  public static final String CALENDAR = "SET Calendar = 'gregorian'";

  private TimeSettings() {}

  public static String zone(ZoneId zone) {
    return "SET TimeZone = " + string(zoneName(zone));
  }

  /** DuckDB knows fixed offsets by the names that {@link TimeZone} gives them. */
  private static String zoneName(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    int seconds = offset.getTotalSeconds();
    if (seconds % 3600 != 0) {
      throw new TealrunException(
          "DuckDB has no time zone " + zone + ". Name a region, such as Asia/Kolkata.");
    }
    return seconds == 0 ? "UTC" : String.format(Locale.ROOT, "Etc/GMT%+d", -seconds / 3600);
  }
}
