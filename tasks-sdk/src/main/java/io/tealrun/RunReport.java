package io.tealrun;

import java.nio.file.Path;

/** Writes how a run went as one self-contained HTML page. Immutable. */
public interface RunReport {
  /**
   * A report in this file, whose folder is made if need be. Call this before the run.
   *
   * @throws InvalidPipelineException if the file cannot be written, or holds something other than a
   *     page
   */
  static RunReport to(Path file) {
    return Runner.get().report(file);
  }

  /** The same report, with the example rows and values that errors quote. */
  RunReport withRows();

  /** Replaces the file in one step, even if the thread has been interrupted. */
  void write(RunResult run);
}
