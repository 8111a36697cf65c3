package io.tealrun.onelake;

/** Ends a request with one of the service's error codes. */
final class Refusal extends RuntimeException {
  private final int status;
  private final String code;

  Refusal(int status, String code) {
    super(code);
    this.status = status;
    this.code = code;
  }

  Reply replyTo(Request request) {
    return Reply.error(request, status, code);
  }
}
