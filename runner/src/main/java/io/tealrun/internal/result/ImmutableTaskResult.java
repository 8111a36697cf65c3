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
}
