package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.ColumnRange;
import io.tealrun.internal.scan.TableScan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A filter on a table that passes every row which can match a source's keys. By it, files are
 * skipped and other writers' commits are found harmless.
 */
record KeyRange(List<ColumnRange> columns) {

  /**
   * Asks for the bounds of a source's keys.
   *
   * @param keys for each column of the table, the source's column that it is to equal
   */
  record Bounds(Map<Field, String> keys) {
    Bounds {
      keys = new LinkedHashMap<>(keys);
      keys.keySet().removeIf(key -> key.type().isNested() || key.type() == Primitive.VARIANT);
    }

    /** For a source whose keys have the table's names. */
    static Bounds of(List<Field> keys) {
      Map<Field, String> names = new LinkedHashMap<>();
      keys.forEach(key -> names.put(key, key.name()));
      return new Bounds(names);
    }

    /** A query of these other aggregates, and then the bounds. */
    String select(List<String> first, String source) {
      return Stream.concat(
              first.stream(),
              keys.entrySet().stream().map(key -> bounds(key.getKey(), identifier(key.getValue()))))
          .collect(joining(", ", "SELECT ", " FROM " + source));
    }

    KeyRange read(ResultSet row, int firstColumn) throws SQLException {
      List<ColumnRange> ranges = new ArrayList<>();
      int column = firstColumn;
      for (Field key : keys.keySet()) {
        String min = row.getString(column++);
        String max = row.getString(column++);
        if (min != null && max != null) {
          ranges.add(new ColumnRange(key, min, max));
        }
      }
      return new KeyRange(ranges);
    }

    KeyRange in(Session session, String source) {
      return keys.isEmpty()
          ? new KeyRange(List.of())
          : session.list(select(List.of(), source), row -> read(row, 1)).get(0);
    }
  }

  /** The range of a source whose keys have the table's names. */
  static KeyRange of(Session session, String source, List<Field> keys) {
    return Bounds.of(keys).in(session, source);
  }

  private static String bounds(Field key, String column) {
    // In a local zone the text of an instant would lose the seconds of old offsets.
    String asText =
        key.type() == Primitive.TIMESTAMP
            ? "make_timestamp(epoch_us(%s))::VARCHAR || '+00'"
            : "%s::VARCHAR";
    return asText.formatted("min(" + column + ")") + ", " + asText.formatted("max(" + column + ")");
  }

  /** The rows of a view that lie within the bounds. */
  String rowsOf(String view) {
    return columns.isEmpty()
        ? view
        : columns.stream()
            .map(ColumnRange::sql)
            .collect(joining(" AND ", "(FROM " + view + " WHERE ", ")"));
  }

  /** The rows of the changes' target that lie within the bounds. */
  String rowsOf(RowChanges changes) {
    return rowsOf(changes.writer(), changes.scan());
  }

  String rowsOf(RowWriter writer, TableScan scan) {
    return rowsOf(writer.session().view(scan, columns));
  }

  /**
   * Whether values of a source's type compare with a column's in the same order as among
   * themselves.
   */
  static boolean suits(Field key, String sourceType) {
    return TableColumns.type(key).equals(sourceType)
        || (ColumnRange.isInteger(key.type().sql()) && ColumnRange.isInteger(sourceType));
  }
}
