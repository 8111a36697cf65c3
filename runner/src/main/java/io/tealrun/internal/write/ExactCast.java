package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.duckdb.DuckType;

/**
 * A cast of one scalar that fails on any value it would change, so that two different values are
 * never stored as one.
 */
record ExactCast(DuckType.Scalar from, DeltaType to, String column, WallClocks wallClocks) {
  String of(String value) {
    if (from.name().equals(to.sql()) || from.sql().equals(to.sql())) {
      return value;
    }
    DeltaType natural = SchemaFit.natural(from, column);
    String cast = "CAST(" + value + " AS " + to.sql() + ")";
    if (to == Primitive.STRING && natural != Primitive.BINARY) {
      return cast;
    } else if (natural == Primitive.TIMESTAMP_NTZ && to == Primitive.TIMESTAMP) {
      return wallClocks.instant(new ExactCast(from, natural, column, wallClocks).of(value), column);
    } else if (natural == Primitive.STRING && !from.name().equals("UUID")) {
      String text = from.name().equals("JSON") ? "(" + value + " ->> '$')" : value + "::VARCHAR";
      return ofText(
          text,
          "To convert such text all the same, cast it in the query; to keep it, store it as VARCHAR.");
    }
    String tried = "TRY_" + cast;
    return orFail(
        "CASE WHEN TRY_CAST(%s AS %s) IS NOT DISTINCT FROM %s THEN %s END"
            .formatted(tried, from.sql(), value, tried),
        value,
        "Cast or round it in the query.");
  }

  String ofText(String text, String advice) {
    return orFail(new TextCast(text, to, column, wallClocks).orNull(), text, advice);
  }

  /** {@code converted} is NULL where {@code value} would change. */
  private String orFail(String converted, String value, String advice) {
    return "coalesce(%s, CASE WHEN %s IS NOT NULL THEN error(%s || %s::VARCHAR || %s) END)"
        .formatted(
            converted,
            value,
            string("Column " + column + " is " + to.sql() + ", which cannot hold "),
            value,
            string(" exactly. " + advice));
  }
}
