package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A filter on a table that passes every row which can match a source's keys. By it, files are
 * skipped and other writers' commits are found harmless.
 */
final class KeyRange {
  private KeyRange() {}

  /**
   * The rows of a view that lie within the source's bounds.
   *
   * @param keys for each column of the table, the source's column that it is to equal
   */
  static String of(Session session, String view, String source, Map<Field, String> keys) {
    List<Field> ordered =
        keys.keySet().stream()
            .filter(key -> !key.type().isNested() && key.type() != Primitive.VARIANT)
            .toList();
    if (ordered.isEmpty()) {
      return view;
    }
    String bounds =
        ordered.stream()
            .map(key -> bounds(key, identifier(requireNonNull(keys.get(key)))))
            .collect(joining(", ", "SELECT ", " FROM " + source));
    return session
        .list(
            bounds,
            row -> {
              var filter = new StringBuilder("(FROM " + view + " WHERE true");
              for (int i = 0; i < ordered.size(); i++) {
                filter.append(
                    between(ordered.get(i), row.getString(2 * i + 1), row.getString(2 * i + 2)));
              }
              return filter + ")";
            })
        .get(0);
  }

  /** As above, for a source whose keys have the same names. */
  static String of(Session session, String view, String source, List<Field> keys) {
    Map<Field, String> names = new LinkedHashMap<>();
    keys.forEach(key -> names.put(key, key.name()));
    return of(session, view, source, names);
  }

  private static String bounds(Field key, String column) {
    // In a local zone the text of an instant would lose the seconds of old offsets.
    String asText =
        key.type() == Primitive.TIMESTAMP
            ? "make_timestamp(epoch_us(%s))::VARCHAR || '+00'"
            : "%s::VARCHAR";
    return asText.formatted("min(" + column + ")") + ", " + asText.formatted("max(" + column + ")");
  }

  private static String between(Field key, @Nullable String min, @Nullable String max) {
    // A source's integers may be wider than the table's.
    String type = isInteger(key.type().sql()) ? "" : "::" + key.type().sql();
    UnaryOperator<String> literal = text -> type.isEmpty() ? text : string(text) + type;
    return min == null || max == null
        ? ""
        : " AND %s BETWEEN %s AND %s"
            .formatted(identifier(key.name()), literal.apply(min), literal.apply(max));
  }

  /**
   * Whether values of a source's type compare with a column's in the same order as among
   * themselves.
   */
  static boolean suits(Field key, String sourceType) {
    return TableColumns.type(key).equals(sourceType)
        || (isInteger(key.type().sql()) && isInteger(sourceType));
  }

  private static boolean isInteger(String type) {
    return type.matches("(TINY|SMALL|BIG)INT|INTEGER");
  }
}
