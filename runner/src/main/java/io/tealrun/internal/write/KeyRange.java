package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.ColumnRange;
import io.tealrun.internal.scan.TableScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A filter on a table that passes every row which can match a source's keys. By it, files are
 * skipped and other writers' commits are found harmless.
 */
record KeyRange(List<ColumnRange> columns) {

  /**
   * The bounds of a source's keys.
   *
   * @param keys for each column of the table, the source's column that it is to equal
   */
  static KeyRange of(Session session, String source, Map<Field, String> keys) {
    List<Field> ordered =
        keys.keySet().stream()
            .filter(key -> !key.type().isNested() && key.type() != Primitive.VARIANT)
            .toList();
    if (ordered.isEmpty()) {
      return new KeyRange(List.of());
    }
    String bounds =
        ordered.stream()
            .map(key -> bounds(key, identifier(requireNonNull(keys.get(key)))))
            .collect(joining(", ", "SELECT ", " FROM " + source));
    return session
        .list(
            bounds,
            row -> {
              List<ColumnRange> ranges = new ArrayList<>();
              for (int i = 0; i < ordered.size(); i++) {
                String min = row.getString(2 * i + 1);
                String max = row.getString(2 * i + 2);
                if (min != null && max != null) {
                  ranges.add(new ColumnRange(ordered.get(i), min, max));
                }
              }
              return new KeyRange(ranges);
            })
        .get(0);
  }

  /** As above, for a source whose keys have the same names. */
  static KeyRange of(Session session, String source, List<Field> keys) {
    Map<Field, String> names = new LinkedHashMap<>();
    keys.forEach(key -> names.put(key, key.name()));
    return of(session, source, names);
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
