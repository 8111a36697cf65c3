package io.tealrun.internal.storage;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Posts JSON to a URL, following no redirect, so that neither it nor its headers go elsewhere. */
public final class WebhookPost {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private WebhookPost() {}

  public static void check(String url, Map<String, String> headers) {
    WebAddress address = WebAddress.parse(url);
    if (!address.url().isHttps() && !address.isLoopback()) {
      throw new TealrunException(
          "The webhook at "
              + host(url)
              + " is plain http, which anyone on the way could read. Use https.");
    }
    try {
      Headers.of(headers);
    } catch (IllegalArgumentException quotesTheValue) {
      throw new TealrunException(
          "Each header of the webhook at " + host(url) + " must be one line of ASCII text.");
    }
  }

  public static String host(String url) {
    return WebAddress.parse(url).url().host();
  }

  /** Sent once: a receiver that was slow to answer may still have acted. */
  public static void send(String url, Map<String, String> headers, String json) throws IOException {
    var client = new OkHttpClient.Builder().followRedirects(false).callTimeout(TIMEOUT).build();
    var request =
        new Request.Builder()
            .url(url)
            .headers(Headers.of(headers))
            .post(RequestBody.create(json, MediaType.get("application/json")))
            .build();
    try (Response response = client.newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("it answered HTTP " + response.code());
      }
    } finally {
      client.connectionPool().evictAll();
    }
  }
}
