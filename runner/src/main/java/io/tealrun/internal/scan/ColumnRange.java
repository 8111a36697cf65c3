package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The values of a column from one to another, both included and given as DuckDB's text. */
public record ColumnRange(Field column, String min, String max) {

  /** The condition on a row. */
  public String sql() {
    String type = isInteger(column.type().sql()) ? "" : "::" + column.type().sql();
    return "%s BETWEEN %s%s AND %s%3$s"
        .formatted(identifier(column.name()), literal(min), type, literal(max));
  }

  /** The same conditions, as a plan would print them. */
  static ScanProbe.Filters filters(TableDefinition definition, List<ColumnRange> ranges) {
    var lines = new StringBuilder();
    for (ColumnRange range : ranges) {
      Struct schema = definition.schema();
      String name =
          ScanProbe.columnName(
              schema.fields().indexOf(schema.field(range.column.name()).orElseThrow()));
      lines.append(
          "(%1$s >= %2$s)\n(%1$s <= %3$s)\n"
              .formatted(name, range.literal(range.min), range.literal(range.max)));
    }
    return new ScanProbe.Filters(lines.toString(), "");
  }

  /**
   * A test of a file's statistics, which is false only if none of its rows is in the range. Empty
   * unless the table stores integers in the column, as only DuckDB knows how the rest compare.
   */
  Optional<Predicate<JsonNode>> statisticsTest(TableDefinition definition) {
    return definition
        .dataSchema()
        .field(column.name())
        .filter(stored -> isInteger(stored.type().sql()))
        .map(stored -> stats -> mayOverlap(stats, stored.physicalName()));
  }

  private boolean mayOverlap(JsonNode stats, String name) {
    return bound(stats.path("nullCount").path(name), Long.MIN_VALUE)
            < bound(stats.path("numRecords"), Long.MAX_VALUE)
        && bound(stats.path("minValues").path(name), Long.MIN_VALUE) <= Long.parseLong(max)
        && bound(stats.path("maxValues").path(name), Long.MAX_VALUE) >= Long.parseLong(min);
  }

  private static long bound(JsonNode value, long ifUnknown) {
    return value.isIntegralNumber() && value.canConvertToLong() ? value.asLong() : ifUnknown;
  }

  /** An integer may be wider than the column's type. */
  private String literal(String text) {
    return isInteger(column.type().sql()) ? text : string(text);
  }

  public static boolean isInteger(String type) {
    return type.matches("(TINY|SMALL|BIG)INT|INTEGER");
  }
}
