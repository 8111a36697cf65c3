package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the current row into an object. What the columns alone rule out fails before any row. */
interface RowMapper<T> {
  @Nullable T map(Rows row);

  /** Maps rows to records, to maps, or to their only value. */
  static <T> RowMapper<T> to(Class<T> type, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    if (type == Map.class) {
      RowMapper<Map<String, @Nullable Object>> maps = toMaps(columns);
      return row -> type.cast(maps.map(row));
    }
    if (type.isRecord() && !isWholeRecord(columns, type)) {
      RecordBinding binding = new RecordBinding(type, names, "");
      return row -> type.cast(binding.create(row::get));
    }
    if (columns.size() != 1) {
      throw new TealrunException(
          "The query has the columns %s, but %s takes one. Select one column, or use a record."
              .formatted(names, type.getSimpleName()));
    }
    Class<T> boxed = Conversions.boxed(type);
    Conversions.Conversion conversion = Conversions.to(type, names.get(0));
    return row -> boxed.cast(conversion.apply(row.get(0)));
  }

  static RowMapper<Map<String, @Nullable Object>> toMaps(List<Column> columns) {
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!seen.add(column.name())) {
        throw new TealrunException(
            "The query has two columns named %s, and a map holds only one. Rename one with AS."
                .formatted(column.name()));
      }
    }
    return row -> {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        values.put(columns.get(i).name(), row.get(i));
      }
      return Collections.unmodifiableMap(values);
    };
  }

  /** Whether the only column is a struct that stands for the record, not for one component. */
  private static boolean isWholeRecord(List<Column> columns, Class<?> type) {
    return columns.size() == 1
        && columns.get(0).type().startsWith("STRUCT")
        && !RecordBinding.fits(type, List.of(columns.get(0).name()));
  }
}
