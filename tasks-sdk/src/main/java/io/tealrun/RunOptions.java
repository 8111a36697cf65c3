package io.tealrun;

import java.util.List;
import java.util.Map;

/** How a pipeline is run. Start from {@link #DEFAULTS}; each method returns a changed copy. */
public final class RunOptions extends ImmutableValue<RunOptions> {
  /** Every task, one at a time, in listed order. */
  public static final RunOptions DEFAULTS = new RunOptions(Map.of());

  private static final Attribute<Integer> PARALLEL = new Attribute<>("parallel", 1);
  private static final Attribute<Boolean> CHANGED_ONLY = new Attribute<>("changedOnly", false);
  private static final Attribute<Boolean> RESUME = new Attribute<>("resume", false);
  private static final Attribute<Boolean> DRY_RUN = new Attribute<>("dryRun", false);
  private static final Attribute<Boolean> FULL_REFRESH = new Attribute<>("fullRefresh", false);
  private static final Attribute<List<String>> SELECT = new Attribute<>("select", List.of());

  private RunOptions(Map<Attribute<?>, Object> values) {
    super(values, RunOptions::new);
  }

  /** Runs up to this many independent tasks at once, under the connection's one memory limit. */
  public RunOptions parallel(int tasks) {
    if (tasks < 1) {
      throw new InvalidPipelineException("parallel is " + tasks + ", and must be at least 1.");
    }
    return with(PARALLEL, tasks);
  }

  /** Skips a task whose SQL, options, inputs and table are as they were at its last commit. */
  public RunOptions changedOnly() {
    return with(CHANGED_ONLY, true);
  }

  /** Continues the pipeline's last run, which did not finish. The pipeline needs a name. */
  public RunOptions resume() {
    return with(RESUME, true);
  }

  /** Runs the tasks on the real tables, and publishes nothing. It needs no right to write. */
  public RunOptions dryRun() {
    return with(DRY_RUN, true);
  }

  /** Has the tasks load again what their tables have taken before: changes and batches. */
  public RunOptions fullRefresh() {
    return with(FULL_REFRESH, true);
  }

  /**
   * Runs only these tasks. {@code +name} adds what a task needs, and {@code name+} what needs it.
   */
  public RunOptions select(String... tasks) {
    return with(SELECT, List.of(tasks));
  }

  /** How many tasks may run at once. */
  public int parallelism() {
    return get(PARALLEL);
  }

  /** See {@link #changedOnly}. */
  public boolean skipsUnchanged() {
    return get(CHANGED_ONLY);
  }

  /** See {@link #resume}. */
  public boolean resumes() {
    return get(RESUME);
  }

  /** See {@link #dryRun}. */
  public boolean isDryRun() {
    return get(DRY_RUN);
  }

  /** See {@link #fullRefresh}. */
  public boolean isFullRefresh() {
    return get(FULL_REFRESH);
  }

  /** The tasks to run; all if empty. */
  public List<String> selection() {
    return get(SELECT);
  }
}
