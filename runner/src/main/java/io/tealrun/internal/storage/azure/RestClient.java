package io.tealrun.internal.storage.azure;

import io.tealrun.internal.http.HttpClient;
import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.time.Duration;
import okhttp3.Request;
import okhttp3.Response;

/** Sends the requests that the ABFS driver cannot, with a token. Follows no redirect. */
final class RestClient implements AutoCloseable {
  /** For every request to Azure, also those that the driver repeats by itself. */
  static final Retry RETRY = new Retry(7, Duration.ofMillis(100), Duration.ofSeconds(60));

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final TokenCache tokens;
  private final HttpClient client = new HttpClient(TIMEOUT, TIMEOUT);

  RestClient(TokenCache tokens) {
    this.tokens = tokens;
  }

  /** The body of the answer. {@code what} names the server in an error. */
  String send(String what, Request.Builder request) throws IOException {
    return RETRY.call(
        () ->
            tokens.authorized(
                token -> attempt(what, request.header("Authorization", "Bearer " + token))));
  }

  private String attempt(String what, Request.Builder request) throws AzureException {
    AzureException failure;
    try (Response response = client.send(request)) {
      if (response.isSuccessful()) {
        return response.body().string();
      }
      failure = tokens.failure(what, response.code(), "");
      if (AzureException.isTransient(response.code())) {
        throw HttpClient.retryAfter(response, failure);
      }
    } catch (IOException e) {
      throw Retry.after(tokens.failure(what, AzureException.NO_ANSWER, e.toString()));
    }
    throw failure;
  }

  @Override
  public void close() {
    client.close();
  }
}
