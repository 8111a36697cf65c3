package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;

/** How rows are written to a table. Immutable; set through the methods of {@link Writes}. */
public record WriteOptions(Mode mode, boolean timestampNtz) {
  public WriteOptions {
    requireNonNull(mode, "mode");
  }

  /** The defaults for a mode. */
  public static WriteOptions of(Mode mode) {
    return new WriteOptions(mode, false);
  }

  /** The same options in another mode. */
  public WriteOptions withMode(Mode newMode) {
    return with(draft -> draft.mode = newMode);
  }

  WriteOptions with(Consumer<Draft> change) {
    var draft = new Draft(this);
    change.accept(draft);
    return draft.build();
  }

  /** A mutable copy, so that each option names only the component it changes. */
  static final class Draft {
    Mode mode;
    boolean timestampNtz;

    private Draft(WriteOptions from) {
      mode = from.mode;
      timestampNtz = from.timestampNtz;
    }

    private WriteOptions build() {
      return new WriteOptions(mode, timestampNtz);
    }
  }
}
