package io.tealrun;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What {@link Tealrun#undo} did, or would do. */
public interface UndoResult {
  /** What is done to a table or view. */
  enum Action {
    /** A table gets the rows, columns, properties and task state of an earlier version. */
    RESTORE,
    DROP,
    /** A table that the run made loses its rows and task state, as its store cannot drop it. */
    EMPTY,
    UNDROP,
    RENAME,
    RESTORE_VIEW,
    DROP_VIEW
  }

  /** One action on one table or view. */
  interface Change {
    Action action();

    String table();

    /** The version that is restored. */
    OptionalLong version();

    /** The name that a renamed table gets back. */
    Optional<String> newName();
  }

  /** The run that is taken back, as it was before that. */
  RunSummary run();

  /**
   * The undo's own id, by which it can be undone. Empty for a plan, or if there was nothing to do.
   */
  Optional<String> undoId();

  /** In the order in which they are made. */
  List<Change> changes();
}
