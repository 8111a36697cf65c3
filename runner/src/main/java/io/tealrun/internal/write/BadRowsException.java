package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Secrets;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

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

  /** Any error without its secrets, keeping what a report needs to leave rows out. */
  public static TealrunException masked(TealrunException error) {
    if (!Secrets.appearIn(error)) {
      return error;
    }
    BadRowsException rows =
        Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
            .filter(BadRowsException.class::isInstance)
            .map(BadRowsException.class::cast)
            .map(
                found ->
                    new BadRowsException(
                        Secrets.mask(String.valueOf(found.getMessage())),
                        Secrets.mask(found.withoutRows),
                        found.failedChecks))
            .findFirst()
            .orElse(null);
    return new TealrunException(Secrets.mask(String.valueOf(error.getMessage())), rows);
  }
}
