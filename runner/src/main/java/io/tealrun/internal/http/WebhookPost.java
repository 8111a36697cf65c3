package io.tealrun.internal.http;

import io.tealrun.InvalidPipelineException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Checks a webhook's URL and headers, and posts JSON to it. */
public final class WebhookPost {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private WebhookPost() {}

  public static void check(String url, Map<String, String> headers) {
    WebAddress address = WebAddress.parse(url);
    if (address.isExposed()) {
      throw new InvalidPipelineException(
          "The webhook at "
              + host(url)
              + " is plain http, which anyone on the way could read. Use https.");
    }
    try {
      Headers.of(headers);
    } catch (IllegalArgumentException quotesTheValue) {
      throw new InvalidPipelineException(
          "Each header of the webhook at " + host(url) + " must be one line of ASCII text.");
    }
  }

  public static String host(String url) {
    return WebAddress.parse(url).url().host();
  }

  /** Sent once: a receiver that was slow to answer may still have acted. */
  public static void send(String url, Map<String, String> headers, String json) throws IOException {
    var request =
        new Request.Builder()
            .url(url)
            .headers(Headers.of(headers))
            .post(RequestBody.create(json, MediaType.get("application/json")));
    try (var client = new HttpClient(TIMEOUT, TIMEOUT);
        Response response = client.send(request)) {
      if (!response.isSuccessful()) {
        throw new IOException("it answered HTTP " + response.code());
      }
    }
  }
}
