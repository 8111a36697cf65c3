package io.tealrun.internal.result;

import io.tealrun.ChangedRows;
import io.tealrun.Column;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The values of a {@link TaskResult}. */
public record ImmutableTaskResult(
    String name,
    TaskResult.Status status,
    Optional<String> table,
    OptionalLong version,
    long rowsWritten,
    long bytesWritten,
    Optional<ChangedRows> changedRows,
    List<Column> columns,
    Duration startedAfter,
    Duration time,
    Optional<String> reason,
    Optional<TealrunException> error)
    implements TaskResult {
  public ImmutableTaskResult {
    columns = List.copyOf(columns);
  }

  public ImmutableTaskResult atVersion(OptionalLong other) {
    return with(status, other, reason, error);
  }

  public ImmutableTaskResult failed(TealrunException cause) {
    return with(Status.FAILED, version, reason, Optional.of(cause));
  }

  /** With a remark after any reason. */
  public ImmutableTaskResult noting(String remark) {
    return with(
        status, version, Optional.of(reason.map(first -> first + "; ").orElse("") + remark), error);
  }

  private ImmutableTaskResult with(
      Status status,
      OptionalLong version,
      Optional<String> reason,
      Optional<TealrunException> error) {
    return new ImmutableTaskResult(
        name,
        status,
        table,
        version,
        rowsWritten,
        bytesWritten,
        changedRows,
        columns,
        startedAfter,
        time,
        reason,
        error);
  }
}
