package io.tealrun.internal.storage.azure;

import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.azurebfs.contracts.exceptions.AbfsRestOperationException;

/**
 * Explains the ABFS driver's failures. It drops an answer's headers, and an answer to HEAD has
 * nothing else. So for the reason of a refusal, and for how long to wait, this asks the service
 * itself.
 */
record DriverErrors(HttpUrl endpoint, String container, TokenCache tokens, RestClient rest) {
  private static final Pattern CODE = Pattern.compile(", (\\w+), \"(.*?)(?: RequestId:|\"$)");
  private static final Pattern REQUEST_ID = Pattern.compile("rId: ([\\w-]+)");
  private static final Set<Integer> REFUSALS = Set.of(400, 401, 403);
  private static final int THROTTLED = 429;
  private static final int BUSY = 503;

  /** For a request that the service has put off, it asks for {@linkplain Retry another attempt}. */
  AzureException explain(HttpUrl url, String path, IOException failure) {
    AbfsRestOperationException answer =
        ExceptionUtils.throwableOfType(failure, AbfsRestOperationException.class);
    if (answer == null || answer.getStatusCode() < 400) {
      return tokens.failure(
          url.toString(), AzureException.NO_ANSWER, ExceptionUtils.getRootCauseMessage(failure));
    }
    int status = answer.getStatusCode();
    AzureException explained = tokens.failure(url.toString(), status, reason(answer, path));
    if (status == THROTTLED || status == BUSY) {
      Optional<Duration> pause = askAgain(path).flatMap(RestClient.Answer::retryAfter);
      if (pause.isPresent()) {
        throw Retry.after(explained, pause.get());
      } else if (status == THROTTLED) {
        throw Retry.after(explained);
      }
    }
    return explained;
  }

  private String reason(AbfsRestOperationException answer, String path) {
    String text = String.valueOf(answer.getMessage());
    String requestId =
        REQUEST_ID
            .matcher(text)
            .results()
            .map(id -> id.group(1))
            .filter(id -> !id.equals("null"))
            .findFirst()
            .orElse("");
    Matcher code = CODE.matcher(text);
    if (code.find()) {
      return AzureException.reason(code.group(1), code.group(2), requestId);
    }
    return (REFUSALS.contains(answer.getStatusCode())
            ? askAgain(path)
            : Optional.<RestClient.Answer>empty())
        .filter(again -> again.status() == answer.getStatusCode())
        .map(RestClient.Answer::reason)
        .orElse(AzureException.reason("", "", requestId));
  }

  /** Lists the path, which changes nothing and is answered with a body. */
  private Optional<RestClient.Answer> askAgain(String path) {
    if (AbfsDriver.speaksBlobApi(endpoint)) {
      return Optional.empty();
    }
    HttpUrl listing =
        endpoint
            .newBuilder()
            .addPathSegment(container)
            .addQueryParameter("resource", "filesystem")
            .addQueryParameter("recursive", "false")
            .addQueryParameter("maxResults", "1")
            .addQueryParameter("directory", path.substring(1))
            .build();
    try {
      return Optional.of(
          rest.ask(
              new Request.Builder()
                  .url(listing)
                  .header("x-ms-version", ContainerClient.API_VERSION)));
    } catch (IOException theFirstFailureSaysMore) {
      return Optional.empty();
    }
  }
}
