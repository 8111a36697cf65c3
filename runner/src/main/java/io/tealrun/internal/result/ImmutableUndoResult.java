package io.tealrun.internal.result;

import io.tealrun.RunSummary;
import io.tealrun.UndoResult;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The values of an {@link UndoResult}. */
public record ImmutableUndoResult(
    RunSummary run, Optional<String> undoId, List<UndoResult.Change> changes)
    implements UndoResult {
  /** The values of an {@link UndoResult.Change}. */
  public record ImmutableChange(
      UndoResult.Action action, String table, OptionalLong version, Optional<String> newName)
      implements UndoResult.Change {}
}
