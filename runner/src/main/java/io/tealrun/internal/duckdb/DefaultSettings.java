package io.tealrun.internal.duckdb;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Remembers what a database's settings are, until a user's SQL may have changed any. Threads may
 * share it.
 */
final class DefaultSettings {
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private volatile boolean changed;

  /** Called before the SQL runs. */
  void noteChange() {
    changed = true;
  }

  boolean mayHaveChanged() {
    return changed;
  }

  String get(String expression, Supplier<String> ask) {
    String value = values.get(expression);
    if (value == null || changed) {
      value = ask.get();
      if (!changed) {
        values.put(expression, value);
      }
    }
    return value;
  }
}
