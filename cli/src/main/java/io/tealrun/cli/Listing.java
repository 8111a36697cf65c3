package io.tealrun.cli;

import io.tealrun.Result;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns Java values into a query result, so that they are printed as any other. */
final class Listing<T> {
  private final Map<String, String> types = new LinkedHashMap<>();
  private final Map<String, Function<T, Object>> values = new LinkedHashMap<>();

  Listing<T> column(String name, String type, Function<T, Object> value) {
    types.put(name, type);
    values.put(name, value);
    return this;
  }

  Result of(Tealrun con, List<T> items) throws IOException {
    return con.sql(
        "SELECT unnest(from_json_strict(?, ?), max_depth := 2)",
        Json.toText(items.stream().map(this::row).toList()),
        Json.toText(List.of(types)));
  }

  private Map<String, @Nullable Object> row(T item) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    values.forEach((name, value) -> row.put(name, unwrapped(value.apply(item))));
    return row;
  }

  private static @Nullable Object unwrapped(Object value) {
    if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    }
    return value instanceof Optional<?> optional ? optional.orElse(null) : value;
  }
}
