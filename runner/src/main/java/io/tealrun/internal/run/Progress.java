package io.tealrun.internal.run;

import io.tealrun.RunListener;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Keeps a faulty listener from changing how a run ends. */
public record Progress(RunListener listener) {
  public void tell(Consumer<RunListener> event) {
    try {
      event.accept(listener);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Progress.class).warn("The run's listener failed", e);
    }
  }
}
