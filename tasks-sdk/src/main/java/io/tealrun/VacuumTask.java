package io.tealrun;

import java.util.Map;

/** A task that vacuums one table, a schema's or all. Made by {@link Task#vacuum}. */
public final class VacuumTask extends AbstractTask<VacuumTask> {
  static final Attribute<String> TABLES = new Attribute<>("tables");
  static final Attribute<VacuumOptions> OPTIONS = new Attribute<>("options");

  VacuumTask(Map<Attribute<?>, Object> values) {
    super(values, VacuumTask::new);
  }

  /** A table's name, {@code schema.*} or {@code *}. */
  public String tables() {
    return get(TABLES);
  }

  public VacuumOptions options() {
    return get(OPTIONS);
  }
}
