package io.tealrun.internal.write;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.catalog.ViewLog;
import io.tealrun.internal.delta.DeltaTable;
import java.util.Optional;

/**
 * A version of a stored view that waits for the end of its run.
 *
 * @param log the one that others see
 * @param table the table that could take the view's name meanwhile
 */
record StagedView(ViewLog log, ViewLog.Version version, DeltaTable table) implements Draft.Write {
  @Override
  public Optional<TableName> view() {
    return Optional.of(log.name());
  }

  @Override
  public void check() {
    if (log.latest().filter(latest -> latest.number() >= version.number()).isPresent()
        || (version.view().isPresent() && table.exists())) {
      throw conflict();
    }
  }

  @Override
  public void publish() {
    if (!log.append(version)) {
      throw conflict();
    }
  }

  private ConcurrentWriteException conflict() {
    return new ConcurrentWriteException(
        "Another writer changed " + log.name() + " during the run.");
  }
}
