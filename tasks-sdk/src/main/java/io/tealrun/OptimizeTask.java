package io.tealrun;

import java.util.List;
import java.util.Map;

/** A task that optimizes one table, a schema's or all. Made by {@link Task#optimize}. */
public final class OptimizeTask extends AbstractTask<OptimizeTask> {
  static final Attribute<String> TABLES = new Attribute<>("tables");
  static final Attribute<List<String>> SORT_BY = new Attribute<>("sortBy");

  OptimizeTask(Map<Attribute<?>, Object> values) {
    super(values, OptimizeTask::new);
  }

  /** A table's name, {@code schema.*} or {@code *}. */
  public String tables() {
    return get(TABLES);
  }

  /** Empty if each table goes by its clustering columns. */
  public List<String> sortBy() {
    return get(SORT_BY);
  }
}
