package io.tealrun.internal.result;

import io.tealrun.Column;
import io.tealrun.WriteResult;
import java.util.List;
import java.util.Optional;

/** The values of a {@link WriteResult}. */
public record ImmutableWriteResult(
    String table,
    long version,
    long rowsWritten,
    long bytesWritten,
    List<Column> columns,
    Optional<String> skipReason)
    implements WriteResult {
  public ImmutableWriteResult {
    columns = List.copyOf(columns);
  }
}
