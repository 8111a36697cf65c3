package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The tables as a plan foresees them. */
public final class Catalog {
  private final boolean plan;
  private final Map<TableName, TableDefinition> foreseen = new HashMap<>();

  Catalog(boolean plan) {
    this.plan = plan;
  }

  public boolean isPlan() {
    return plan;
  }

  public void foresee(TableName table, TableDefinition definition) {
    foreseen.put(table, definition);
  }

  public Optional<TableDefinition> foreseen(TableName table) {
    return Optional.ofNullable(foreseen.get(table));
  }
}
