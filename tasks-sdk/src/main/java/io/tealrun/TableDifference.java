package io.tealrun;

import java.util.List;
import java.util.Optional;

/** How one table or stored view would differ after a run, as a dry run finds it. */
public interface TableDifference {
  /** As {@code schema.table}. */
  String name();

  Kind kind();

  /** Each change to its columns, partitioning and properties, as a short phrase. */
  List<String> schemaChanges();

  /**
   * The net number of rows that would be added, changed and removed. Empty for a view, and if there
   * is a {@link #problem}.
   */
  Optional<ChangedRows> rows();

  /** The columns by which a removed and an added row count as one changed row, if any. */
  List<String> key();

  /**
   * A few of the rows drawn as a table, with {@code +} before a new one and {@code -} an old one.
   */
  Optional<String> examples();

  /** Why it could not be compared, as when the run was interrupted. */
  Optional<TealrunException> problem();

  /** What the run would do to the name. */
  enum Kind {
    NEW_TABLE,
    /** The table exists. The run may leave it just as it is. */
    TABLE,
    NEW_VIEW,
    CHANGED_VIEW,
    DROPPED_VIEW
  }
}
