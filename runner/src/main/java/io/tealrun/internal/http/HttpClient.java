package io.tealrun.internal.http;

import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Sends HTTP requests. It follows no redirect, so that no credential reaches a server that its
 * caller did not choose. Threads may share one; its maker closes it.
 */
public final class HttpClient implements AutoCloseable {
  private final OkHttpClient client;

  /** Bounds each silence, and each whole request unless {@code total} is zero. */
  public HttpClient(Duration silence, Duration total) {
    this.client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(silence)
            .callTimeout(total)
            .build();
  }

  /** The caller closes the response. */
  public Response send(Request.Builder request) throws IOException {
    return client.newCall(request.build()).execute();
  }

  /** As {@link Retry#after}, with the pause in the response's Retry-After header if it has one. */
  public static RuntimeException retryAfter(Response response, Exception failure) {
    String seconds = response.header("Retry-After");
    if (seconds != null && seconds.matches("[0-9]{1,18}")) {
      return Retry.after(failure, Duration.ofSeconds(Long.parseLong(seconds)));
    }
    Instant when = response.headers().getInstant("Retry-After");
    return when == null
        ? Retry.after(failure)
        : Retry.after(failure, Duration.between(Instant.now(), when));
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }
}
