package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The tables as they will be once the tasks checked so far have run. Sessions that have one see
 * tables without rows. For one thread.
 */
public final class Foresight {
  private final Map<TableName, TableDefinition> foreseen = new HashMap<>();

  public void expect(TableName table, TableDefinition definition) {
    foreseen.put(table, definition);
  }

  /** Empty unless a task will have written the table. */
  public Optional<TableDefinition> of(TableName table) {
    return Optional.ofNullable(foreseen.get(table));
  }
}
