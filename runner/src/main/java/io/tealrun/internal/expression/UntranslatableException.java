package io.tealrun.internal.expression;

/** An expression has a part that tealrun cannot evaluate as Spark does. The message names it. */
public final class UntranslatableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UntranslatableException(String part) {
    super(part);
  }
}
