package io.tealrun.internal.storage.azure;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.stream.Stream;

/** A failure in words for the user. It has no cause, because a cause could quote a token. */
final class AzureException extends IOException {
  static final int NO_ANSWER = -1;

  private final int status;

  AzureException(String message) {
    this(NO_ANSWER, message);
  }

  AzureException(int status, String message) {
    super(message);
    this.status = status;
  }

  static boolean isTransient(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  /** Joins whichever parts of a service's error there are. */
  static String reason(String code, String message, String requestId) {
    return Stream.of(
            code,
            message.strip().replaceFirst("\\.$", ""),
            requestId.isEmpty() ? "" : "request id " + requestId)
        .filter(part -> !part.isEmpty())
        .collect(joining("; "));
  }

  int status() {
    return status;
  }

  @Override
  @SuppressWarnings(
      "OverrideThrowableToString") // Messages quote it; its class tells users nothing.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
