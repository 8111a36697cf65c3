package io.tealrun.internal.kinds;

import io.tealrun.StorageException;
import io.tealrun.TaskContext;
import io.tealrun.internal.catalog.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Makes the publication of a run fail between two of its effects. */
public final class CutPublication {
  private CutPublication() {}

  /**
   * {@code position} is given how many effects the run has staged before this task, and chooses
   * one.
   */
  public static void before(TaskContext task, IntUnaryOperator position) {
    Draft draft = ((JavaStep) task).queries().sessions().lakehouse().draft().orElseThrow();
    List<Draft.Staged> effects = new ArrayList<>(draft.effects());
    int index = position.applyAsInt(effects.size());
    effects.add(
        index,
        new Draft.Staged(
            effects.get(index).step(),
            () -> {
              throw new StorageException("The publication was cut.");
            }));
    draft.effects().clear();
    draft.effects().addAll(effects);
  }
}
