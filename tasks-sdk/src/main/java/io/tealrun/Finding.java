package io.tealrun;

/** What checking a task against the lakehouse found. */
public record Finding(Kind kind, String message) {
  /** How much it matters. */
  public enum Kind {
    /** The task would fail. */
    ERROR,
    /** The task would work, but is probably not what was meant. */
    WARNING,
    /** Something could not be checked. */
    UNCHECKED,
    /** The task would work, with a result that may surprise. */
    NOTE
  }
}
