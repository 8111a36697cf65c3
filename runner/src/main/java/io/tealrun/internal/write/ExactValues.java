package io.tealrun.internal.write;

import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;

/** A write's conversions, for sources that need a value in its final type before the write. */
public final class ExactValues {
  private static final DuckType.Scalar TEXT = new DuckType.Scalar("VARCHAR", "VARCHAR");

  private final WallClocks wallClocks;

  public ExactValues(Session session) {
    this.wallClocks = WallClocks.of(session);
  }

  /** The SQL of a text's value. It fails with {@code advice} unless the type holds that exactly. */
  public String parse(String text, DuckType.Scalar type, String column, String advice) {
    DeltaType natural = SchemaFit.natural(type, column);
    String value =
        natural == DeltaType.Primitive.STRING
            ? text
            : new ExactCast(TEXT, natural, column, wallClocks).ofText(text, advice);
    return "CAST(" + value + " AS " + type.sql() + ")";
  }

  /** The SQL of a value as a column of a table would hold it, with its fields' logical names. */
  public String convert(String value, DuckType from, Field column) {
    return new Conversion(wallClocks)
        .value(from, column.type().mapFields(Field::unmapped), value, column.name());
  }

  /** A table's columns, with every field that only {@code rows} have added. */
  public static DeltaType.Struct merged(
      DuckType.Struct rows, DeltaType.Struct table, WriteOptions options) {
    return (DeltaType.Struct) new SchemaFit(options).merging(rows, table).declared();
  }
}
