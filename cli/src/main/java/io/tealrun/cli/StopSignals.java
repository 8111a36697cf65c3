package io.tealrun.cli;

import java.io.PrintStream;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C and SIGTERM into an interrupt of the thread that made it, until it is closed. */
final class StopSignals implements AutoCloseable {
  private enum Signal {
    INT("Ctrl-C", 130),
    TERM("SIGTERM", 143);

    final String label;
    final int exitStatus;

    Signal(String label, int exitStatus) {
      this.label = label;
      this.exitStatus = exitStatus;
    }
  }

  private final Thread worker = Thread.currentThread();
  private final Map<Signal, Object> previousHandlers = new EnumMap<>(Signal.class);
  private final PrintStream err;
  private @Nullable Signal received;

  StopSignals(PrintStream err) {
    this.err = err;
    for (Signal signal : Signal.values()) {
      previousHandlers.put(signal, Signals.register(signal.name(), () -> stop(signal)));
    }
  }

  private synchronized void stop(Signal signal) {
    if (received != null) {
      System.exit(signal.exitStatus);
    }
    received = signal;
    err.println("Stopping on " + signal.label + ". Send it again to quit without cleaning up.");
    worker.interrupt();
  }

  /** The status that shells give a process ended by the signal, if one came. */
  synchronized Optional<Integer> exitStatus() {
    return Optional.ofNullable(received).map(signal -> signal.exitStatus);
  }

  @Override
  public void close() {
    previousHandlers.forEach((signal, handler) -> Signals.unregister(signal.name(), handler));
  }
}
