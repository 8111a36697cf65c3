package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.duckdb.DuckType;
import java.util.Set;

/**
 * A cast of one scalar that fails on any value it would change.
 *
 * @param utc whether wall clocks are UTC, in which case no calendar has to be consulted
 */
record ExactCast(DuckType.Scalar from, DeltaType to, String column, boolean utc) {
  private static final Set<DeltaType> INTEGERS =
      Set.of(Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG);

  String of(String value) {
    if (from.name().equals(to.sql()) || from.sql().equals(to.sql())) {
      return value;
    }
    DeltaType natural = SchemaFit.natural(from, column);
    String cast = "CAST(" + value + " AS " + to.sql() + ")";
    if (natural == Primitive.TIMESTAMP_NTZ && to == Primitive.TIMESTAMP) {
      String wallClock = new ExactCast(from, natural, column, utc).of(value);
      return utc
          ? "CASE WHEN isfinite("
              + value
              + ") THEN make_timestamptz(epoch_us("
              + wallClock
              + ")) ELSE "
              + cast
              + " END"
          : "CAST(" + wallClock + " AS TIMESTAMPTZ)";
    } else if (to == Primitive.STRING && natural != Primitive.BINARY) {
      return cast;
    }
    String tried = "TRY_" + cast;
    String problem =
        string("Column " + column + " is " + to.sql() + ", which cannot hold ")
            + " || "
            + value
            + "::VARCHAR || ' exactly. Cast or round it in the query.'";
    return "CASE WHEN "
        + value
        + " IS NULL OR ("
        + tried
        + " IS NOT NULL AND "
        + unchanged(natural, value, tried)
        + ") THEN "
        + tried
        + " ELSE error("
        + problem
        + ") END";
  }

  private String unchanged(DeltaType natural, String value, String cast) {
    if (natural != Primitive.STRING) {
      return "TRY_CAST(" + cast + " AS " + from.sql() + ") = " + value;
    }
    // Text has many spellings for one value, so it is compared in a finer type of the target's
    // kind.
    String text = value + "::VARCHAR";
    if (INTEGERS.contains(to) || to instanceof DeltaType.Decimal) {
      int scale = to instanceof DeltaType.Decimal decimal ? decimal.scale() : 0;
      return "TRY_CAST("
          + text
          + " AS DOUBLE) = "
          + cast
          + "::VARCHAR::DOUBLE AND NOT regexp_matches("
          + text
          + ", '\\.[0-9]{"
          + scale
          + "}0*[1-9][0-9]*\\s*$')";
    } else if (to == Primitive.DATE) {
      return "TRY_CAST(" + text + " AS TIMESTAMP) = " + cast;
    } else if (to == Primitive.TIMESTAMP || to == Primitive.TIMESTAMP_NTZ) {
      return "NOT regexp_matches(" + text + ", '\\.[0-9]{6}0*[1-9]')";
    }
    return "true";
  }
}
