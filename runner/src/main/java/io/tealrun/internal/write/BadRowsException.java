package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.TealrunException;
import java.util.Set;

/** A write refused for its rows, a few of which the message shows. */
public final class BadRowsException extends TealrunException {
  private final String withoutRows;
  private final transient Set<Check> failedChecks;

  BadRowsException(BadRows rows) {
    this(rows.withExamples(), rows.withoutExamples(), Set.of());
  }

  BadRowsException(String message, String withoutRows, Set<Check> failedChecks) {
    super(message);
    this.withoutRows = withoutRows;
    this.failedChecks = Set.copyOf(failedChecks);
  }

  /** The message, less its examples. */
  public String withoutRows() {
    return withoutRows;
  }

  /** Empty if the write was refused before its checks ran. */
  public Set<Check> failedChecks() {
    return failedChecks;
  }
}
