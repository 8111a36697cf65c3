package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.util.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands DuckDB lists that have an item for each file. Each goes as one JSON string, because the
 * parser spends kilobytes on every item of a list in SQL, and the memory limit does not cover that.
 */
final class SqlLists {
  /** So few are quicker to bind as a list in SQL. */
  private static final int FEW_FILES = 3;

  private SqlLists() {}

  /** The files for a Parquet function, which would take plain text for a glob. */
  static String files(Collection<String> paths) {
    if (!paths.isEmpty() && paths.size() <= FEW_FILES) {
      return paths.stream()
          .map(path -> "{'filename': " + string(path) + "}")
          .collect(joining(", ", "[", "]"));
    }
    return of(
        paths.stream().map(path -> Map.of("filename", path)).toList(),
        Map.of("filename", "VARCHAR"));
  }

  /** A constant list. An item's shape is a type's name, or a map of them for a struct. */
  static String of(List<? extends @Nullable Object> items, Object itemShape) {
    return "system.main.from_json(%s, %s)"
        .formatted(string(Json.print(items)), string(Json.print(List.of(itemShape))));
  }
}
