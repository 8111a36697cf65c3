package io.tealrun;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows broke a {@link Check} or a rule of their mode, such as that a merge's key is unique. Nothing
 * was written. The message shows a few of them.
 */
public final class CheckFailedException extends TealrunException {
  private final String summary;
  private final transient Set<Check> failedChecks;

  public CheckFailedException(String message, String summary, Set<Check> failedChecks) {
    this(message, summary, failedChecks, null);
  }

  private CheckFailedException(
      String message, String summary, Set<Check> failedChecks, @Nullable Throwable cause) {
    super(message, cause);
    this.summary = summary;
    this.failedChecks = Set.copyOf(failedChecks);
  }

  /** What failed and on how many rows, without any of their values. */
  public String summary() {
    return summary;
  }

  /** Empty if the rows broke a rule of the mode, which comes before the checks. */
  public Set<Check> failedChecks() {
    return failedChecks;
  }

  @Override
  public CheckFailedException withMessage(String message, @Nullable Throwable cause) {
    return new CheckFailedException(message, summary, failedChecks, cause);
  }
}
