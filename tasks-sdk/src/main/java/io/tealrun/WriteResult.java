package io.tealrun;

import java.util.List;
import java.util.Optional;

/**
 * What a write did.
 *
 * @param table the table, as {@code schema.table}
 * @param version the table's version afterwards
 * @param columns the table's columns afterwards
 * @param skipReason why nothing was committed, if so
 */
public record WriteResult(
    String table,
    long version,
    long rowsWritten,
    long bytesWritten,
    List<Column> columns,
    Optional<String> skipReason) {
  /** Whether the write made a new version. */
  public boolean committed() {
    return skipReason.isEmpty();
  }
}
