package io.tealrun;

import static java.util.Objects.requireNonNull;

/** How a Java task ended. */
public record Outcome(Kind kind, String reason) {
  /** What the run does next. */
  public enum Kind {
    SUCCESS,
    FAILURE,
    NOTHING_TO_DO
  }

  public Outcome {
    requireNonNull(kind, "kind");
    requireNonNull(reason, "reason");
  }

  /** The run goes on. */
  public static Outcome success() {
    return new Outcome(Kind.SUCCESS, "");
  }

  /** The run stops and fails. */
  public static Outcome failure(String reason) {
    return new Outcome(Kind.FAILURE, reason);
  }

  /** The run stops and succeeds, for example because no new file has arrived. */
  public static Outcome nothingToDo(String reason) {
    return new Outcome(Kind.NOTHING_TO_DO, reason);
  }
}
