package io.tealrun.internal.util;

/** Lets a thread that has been interrupted clean up or report, which needs files and sockets. */
public final class Interrupts {
  /** Work that an interrupt from before its start must not stop. */
  public interface Work<E extends Exception> {
    void run() throws E;
  }

  private Interrupts() {}

  /**
   * Clears the thread's interrupt, does the work, and restores the interrupt. A new one can still
   * stop the work; {@link Uninterrupted} is for work that none may stop.
   */
  public static <E extends Exception> void runCleared(Work<E> work) throws E {
    boolean interrupted = Thread.interrupted();
    try {
      work.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
