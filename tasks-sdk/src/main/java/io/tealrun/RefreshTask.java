package io.tealrun;

import java.util.Map;
import java.util.Optional;

/**
 * A task that has Fabric take in what was written. Made by {@link Task#refreshSqlEndpoint} and
 * {@link Task#refreshSemanticModel}.
 */
public final class RefreshTask extends AbstractTask<RefreshTask> {
  static final Attribute<String> MODEL = new Attribute<>("semanticModel");

  RefreshTask(Map<Attribute<?>, Object> values) {
    super(values, RefreshTask::new);
  }

  /** Empty for the SQL endpoint. */
  public Optional<String> semanticModel() {
    return stated(MODEL);
  }
}
