package io.tealrun.internal.result;

import io.tealrun.ChangedRows;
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
    Optional<String> skipReason,
    Optional<ChangedRows> changedRows)
    implements WriteResult {
  public ImmutableWriteResult {
    columns = List.copyOf(columns);
  }

  /** Of a write that committed nothing. */
  public static WriteResult skipped(
      String table, long version, List<Column> columns, String reason) {
    return new ImmutableWriteResult(
        table, version, 0, 0, columns, Optional.of(reason), Optional.empty());
  }
}
