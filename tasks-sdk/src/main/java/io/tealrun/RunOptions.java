package io.tealrun;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a pipeline is run. Start from {@link #DEFAULTS}; each method returns a changed copy. */
public final class RunOptions {
  /** Every task, one at a time, in listed order. */
  public static final RunOptions DEFAULTS = new RunOptions(1, false, false, List.of());

  private final int parallelism;
  private final boolean skipsUnchanged;
  private final boolean resumes;
  private final List<String> selection;

  private RunOptions(
      int parallelism, boolean skipsUnchanged, boolean resumes, List<String> selection) {
    if (parallelism < 1) {
      throw new InvalidPipelineException(
          "parallel is " + parallelism + ", and must be at least 1.");
    }
    this.parallelism = parallelism;
    this.skipsUnchanged = skipsUnchanged;
    this.resumes = resumes;
    this.selection = selection;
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

  /** How many tasks may run at once. */
  public int parallelism() {
    return parallelism;
  }

  /** See {@link #changedOnly}. */
  public boolean skipsUnchanged() {
    return skipsUnchanged;
  }

  /** See {@link #resume}. */
  public boolean resumes() {
    return resumes;
  }

  /** The tasks to run; all if empty. */
  public List<String> selection() {
    return selection;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunOptions that
        && parallelism == that.parallelism
        && skipsUnchanged == that.skipsUnchanged
        && resumes == that.resumes
        && selection.equals(that.selection);
  }

  @Override
  public int hashCode() {
    return Objects.hash(parallelism, skipsUnchanged, resumes, selection);
  }

  @Override
  public String toString() {
    return "RunOptions[parallelism=%s, skipsUnchanged=%s, resumes=%s, selection=%s]"
        .formatted(parallelism, skipsUnchanged, resumes, selection);
  }
}
