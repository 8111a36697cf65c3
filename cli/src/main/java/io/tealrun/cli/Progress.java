package io.tealrun.cli;

import io.tealrun.RunListener;

/** Shows a run as it happens. The caller closes it when the run has ended. */
interface Progress extends RunListener, AutoCloseable {
  @Override
  default void close() {}
}
