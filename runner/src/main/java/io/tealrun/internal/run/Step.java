package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.WriteResult;
import io.tealrun.internal.read.TableName;
import java.util.Optional;

/** A task with its files loaded and its parameters in place, ready to run. */
interface Step {
  Task task();

  /** The table that it writes, if that is known beforehand. */
  Optional<TableName> table();

  /** Does the work. A failure is an exception. */
  Ending run();

  /** How a step ended, other than by failing. */
  record Ending(TaskResult.Status status, Optional<String> reason, Optional<WriteResult> written) {
    static Ending of(WriteResult written) {
      return new Ending(
          written.committed() ? TaskResult.Status.SUCCEEDED : TaskResult.Status.SKIPPED,
          written.skipReason(),
          Optional.of(written));
    }

    static Ending of(TaskResult.Status status) {
      return new Ending(status, Optional.empty(), Optional.empty());
    }
  }
}
