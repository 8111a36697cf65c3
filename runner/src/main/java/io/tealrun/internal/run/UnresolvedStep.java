package io.tealrun.internal.run;

import io.tealrun.CancelledException;
import io.tealrun.Task;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.write.Author;
import java.util.function.UnaryOperator;

/** Stands for a task of a run that was interrupted while its tasks were being resolved. */
record UnresolvedStep(Task task) implements Step {
  private static final String WHY = "it was interrupted before it was resolved";

  @Override
  public String kind() {
    return "task";
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return TaskLineage.opaque(WHY);
  }

  @Override
  public String definition() {
    return WHY;
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    throw new CancelledException("The task was cancelled, because " + WHY + ".");
  }
}
