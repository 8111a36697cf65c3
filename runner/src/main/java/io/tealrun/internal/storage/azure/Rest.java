package io.tealrun.internal.storage.azure;

import java.io.IOException;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Sends the requests that the ABFS driver cannot, with a token. Follows no redirect. */
final class Rest implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Tokens tokens;
  private final OkHttpClient client =
      new OkHttpClient.Builder()
          .followRedirects(false)
          .readTimeout(TIMEOUT)
          .callTimeout(TIMEOUT)
          .build();

  Rest(Tokens tokens) {
    this.tokens = tokens;
  }

  /** The body of the answer. {@code what} names the server in an error. */
  String send(String what, Request.Builder request) throws IOException {
    boolean renewed = false;
    for (int failures = 0; ; failures++) {
      String token = tokens.get();
      Duration pause = Backoff.after(failures);
      int status = AzureException.NO_ANSWER;
      String detail = "";
      try (Response response =
          client.newCall(request.header("Authorization", "Bearer " + token).build()).execute()) {
        if (response.isSuccessful()) {
          return response.body().string();
        }
        status = response.code();
        String seconds = response.header("Retry-After");
        if (seconds != null && seconds.matches("[0-9]{1,9}")) {
          pause = Duration.ofSeconds(Long.parseLong(seconds));
        }
      } catch (IOException e) {
        detail = e.toString();
      }
      if (status == 401 && !renewed) {
        tokens.reject(token);
        renewed = true;
      } else if ((status == AzureException.NO_ANSWER || Backoff.isTransient(status))
          && failures < Backoff.RETRIES
          && pause.compareTo(Backoff.LONGEST) <= 0) {
        Backoff.pause(pause);
      } else {
        throw tokens.failure(what, status, detail);
      }
    }
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }
}
