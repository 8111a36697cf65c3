package io.tealrun;

import java.util.List;
import java.util.Optional;

/** What a write did. */
public interface WriteResult {
  /** The table, as {@code schema.table}. */
  String table();

  /** The table's version afterwards; -1 if the write was skipped and there is no table yet. */
  long version();

  long rowsWritten();

  long bytesWritten();

  /**
   * What a merge or replace_where did to the table's rows; empty for other modes, or if skipped.
   */
  Optional<ChangedRows> changedRows();

  /** The table's columns afterwards. */
  List<Column> columns();

  /** Why nothing was committed, if so. */
  Optional<String> skipReason();

  /** Whether the write made a new version. */
  default boolean committed() {
    return skipReason().isEmpty();
  }
}
