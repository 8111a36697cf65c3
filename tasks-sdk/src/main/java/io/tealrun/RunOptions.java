package io.tealrun;

import java.util.List;

/**
 * How a pipeline is run. Immutable; each method returns a changed copy.
 *
 * @param parallelism how many tasks may run at once
 * @param selection the tasks to run; all if empty
 */
public record RunOptions(
    int parallelism, boolean skipsUnchanged, boolean resumes, List<String> selection) {
  /** Every task, one at a time, in listed order. */
  public static final RunOptions DEFAULTS = new RunOptions(1, false, false, List.of());

  public RunOptions {
    if (parallelism < 1) {
      throw new InvalidPipelineException(
          "parallel is " + parallelism + ", and must be at least 1.");
    }
    selection = List.copyOf(selection);
  }

  /** Runs up to this many independent tasks at once, under the connection's one memory limit. */
  public RunOptions parallel(int tasks) {
    return new RunOptions(tasks, skipsUnchanged, resumes, selection);
  }

  /** Skips a task whose SQL, options, inputs and table are as they were at its last commit. */
  public RunOptions changedOnly() {
    return new RunOptions(parallelism, true, resumes, selection);
  }

  /** Continues the pipeline's last run, which did not finish. The pipeline needs a name. */
  public RunOptions resume() {
    return new RunOptions(parallelism, skipsUnchanged, true, selection);
  }

  /**
   * Runs only these tasks. {@code +name} adds what a task needs, and {@code name+} what needs it.
   */
  public RunOptions select(String... tasks) {
    return new RunOptions(parallelism, skipsUnchanged, resumes, List.of(tasks));
  }
}
