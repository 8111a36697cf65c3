package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.ColumnChanges;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.FieldPath;
import io.tealrun.internal.delta.ReaderFeature;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TypeWidening;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The one statement that gives a table's column room for a later value, and changes no row. */
final class Widening {
  private static final int MAX_PRECISION = 38;

  /** So that the next value with one more decimal does not need the same step again. */
  private static final int SPARE_SCALE = 9;

  private Widening() {}

  /**
   * A type that holds the column's values exactly, and the query's; empty if the query's need no
   * wider one but a correction.
   *
   * @param decimals how many the query's values are known to have
   */
  static Optional<String> of(Field column, DuckType.Scalar given, int decimals) {
    DeltaType old = column.type();
    DeltaType wanted = SchemaFit.natural(given, column.name());
    if (old == Primitive.DATE
        && (wanted == Primitive.TIMESTAMP || wanted == Primitive.TIMESTAMP_NTZ)) {
      return Optional.of("TIMESTAMP");
    } else if (old == Primitive.FLOAT && wanted == Primitive.DOUBLE) {
      return Optional.of("DOUBLE");
    } else if (isInteger(old) && isInteger(wanted)) {
      return Optional.of("BIGINT");
    } else if ((isInteger(old) || old instanceof DeltaType.Decimal)
        && (isInteger(wanted) || isFractional(wanted))) {
      boolean whole =
          scale(old) == 0
              && scale(wanted) == 0
              && wanted != Primitive.DOUBLE
              && wanted != Primitive.FLOAT;
      int scale =
          whole
              ? 0
              : IntStream.of(SPARE_SCALE, scale(old), scale(wanted), decimals).max().orElseThrow();
      return Optional.of(
          scale < MAX_PRECISION ? "DECIMAL(" + MAX_PRECISION + "," + scale + ")" : "VARCHAR");
    }
    return old == Primitive.TIMESTAMP || old == Primitive.TIMESTAMP_NTZ || old == Primitive.BINARY
        ? Optional.empty()
        : Optional.of("VARCHAR");
  }

  /** ALTER TABLE where the table allows that as it is, since a rewrite loses no reader. */
  static String statement(TableName table, TableDefinition definition, Field column, String type) {
    DeltaType wanted = SchemaFit.natural((DuckType.Scalar) DuckType.parse(type), column.name());
    boolean inPlace =
        ReaderFeature.TYPE_WIDENING.isOn(Optional.empty(), definition)
            && ReaderFeature.neededBy(wanted).isEmpty()
            && TypeWidening.apply(column, wanted).isPresent()
            && FieldPath.find(definition.schema(), List.of(column.name()))
                .filter(path -> new ColumnChanges(definition).whyTypeIsFixed(path).isEmpty())
                .isPresent();
    return inPlace
        ? "ALTER TABLE %s ALTER %s TYPE %s"
            .formatted(quoted(table), identifier(column.name()), type)
        : rewrite(table, column, type);
  }

  static String rewrite(TableName table, Field column, String type) {
    return "CREATE OR REPLACE TABLE %1$s AS SELECT * REPLACE (%2$s::%3$s AS %2$s) FROM %1$s"
        .formatted(quoted(table), identifier(column.name()), type);
  }

  static String quoted(TableName table) {
    return table.parts().stream().map(Quote::identifier).collect(joining("."));
  }

  private static boolean isInteger(DeltaType type) {
    return type == Primitive.BYTE
        || type == Primitive.SHORT
        || type == Primitive.INTEGER
        || type == Primitive.LONG;
  }

  private static boolean isFractional(DeltaType type) {
    return type == Primitive.FLOAT || type == Primitive.DOUBLE || type instanceof DeltaType.Decimal;
  }

  private static int scale(DeltaType type) {
    return type instanceof DeltaType.Decimal decimal ? decimal.scale() : 0;
  }
}
