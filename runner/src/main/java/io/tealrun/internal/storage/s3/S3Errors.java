package io.tealrun.internal.storage.s3;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Turns the SDK's failures into advice. Their own text is neither repeated nor chained: a server
 * may echo a request's token, and a credential helper its output.
 */
final class S3Errors {
  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "ExpiredToken",
          "InvalidToken",
          "TokenRefreshRequired");
  private static final Set<String> WRONG_REGION =
      Set.of("PermanentRedirect", "AuthorizationHeaderMalformed");

  private S3Errors() {}

  static <T> T explained(S3Location where, Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (SdkException e) {
      throw explain(where, e);
    }
  }

  static boolean hasStatus(SdkException failure, int status) {
    return failure instanceof S3Exception answer && answer.statusCode() == status;
  }

  /** False only if the request was never sent, or was sent once and plainly refused. */
  static boolean mayStillApply(SdkException failure) {
    if (failure instanceof S3Exception answer) {
      boolean refused = answer.statusCode() >= 300 && answer.statusCode() < 500;
      return !refused || requireNonNullElse(failure.numAttempts(), 1) > 1;
    }
    return !lacksCredentials(failure) || requireNonNullElse(failure.numAttempts(), 1) > 1;
  }

  static IOException explain(S3Location where, SdkException failure) {
    if (failure instanceof S3Exception answer) {
      return refusal(where, answer);
    } else if (failure instanceof AbortedException) {
      return new InterruptedIOException("the thread was interrupted");
    } else if (lacksCredentials(failure)) {
      return new IOException(
          "no AWS credentials were found for "
              + where
              + ". Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in with the AWS CLI");
    }
    String reason =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .filter(IOException.class::isInstance)
            .map(Throwable::toString)
            .findFirst()
            .orElse(failure.getClass().getSimpleName());
    return new IOException(
        "the request to %s for %s failed (%s). Check the endpoint and the network"
            .formatted(where.store().endpoint(), where, reason));
  }

  /** The SDK's chain has no exception type of its own. */
  private static boolean lacksCredentials(SdkException failure) {
    return String.valueOf(failure.getMessage()).startsWith("Unable to load credentials");
  }

  private static IOException refusal(S3Location where, S3Exception answer) {
    String code =
        answer.awsErrorDetails() == null
            ? ""
            : requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
    if (code.equals("NoSuchKey")) {
      return new NoSuchFileException(where.url());
    }
    String status = (answer.statusCode() + " " + code).strip();
    return new IOException(
        "S3 answered "
            + status
            + " for "
            + where
            + ": "
            + advice(where, answer.statusCode(), code));
  }

  private static String advice(S3Location where, int status, String code) {
    if (code.equals("NoSuchBucket")) {
      return "the bucket " + where.bucket() + " does not exist. Check its name, or create it";
    } else if (status == 401 || BAD_CREDENTIALS.contains(code)) {
      return "the credentials are wrong or have expired. Check the keys, or sign in again";
    } else if (status == 301 || WRONG_REGION.contains(code)) {
      return "the bucket is in another region. Set s3_region or AWS_REGION";
    } else if (code.equals("RequestTimeTooSkewed")) {
      return "this machine's clock is wrong. Set it";
    }
    return switch (status) {
      case 403 ->
          "access is denied. Reading needs s3:ListBucket and s3:GetObject; writing also needs"
              + " s3:PutObject, s3:DeleteObject and s3:AbortMultipartUpload";
      case 404 -> "check the bucket's name and the endpoint";
      case 409 -> "others are writing the same file. Try again";
      case 412 -> "the file changed while it was being read. Try again";
      case 501 -> "the server lacks a feature. Commits need conditional writes (If-None-Match)";
      default ->
          status >= 500 ? "the service is busy or failing. Try again" : "it refuses the request";
    };
  }
}
