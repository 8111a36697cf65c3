package io.tealrun.internal.http;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Makes GET requests, with retries and redirects. Threads may share one; its maker closes it. */
public final class HttpDownloader implements AutoCloseable {
  private static final Retry RETRY = new Retry(4, Duration.ofMillis(200), Duration.ofSeconds(60));
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> TRANSIENT = Set.of(408, 429, 500, 502, 503, 504);

  /** Where unencrypted requests may go. */
  public enum PlainHttp {
    LOOPBACK_ONLY,
    ANY_HOST
  }

  private final PlainHttp plainHttp;
  private final HttpClient client;

  /** Bounds each silence, and each whole request unless {@code total} is zero. */
  public HttpDownloader(PlainHttp plainHttp, Duration silence, Duration total) {
    this.plainHttp = plainHttp;
    this.client = new HttpClient(silence, total);
  }

  /** The document's bytes. Only the server that {@code first} names sees the authorization. */
  public byte[] get(WebAddress first, @Nullable String authorization, int maxBytes) {
    String credentials =
        authorization == null ? first.basicAuthorization() : headerValue(first, authorization);
    return fetch(
        first,
        credentials,
        address -> request(address, Headers.of()),
        Set.of(200),
        response -> body(first, response, maxBytes));
  }

  /** Saves a page of an API to a file, over what was there. */
  public ApiPage save(ApiEndpoint api, WebAddress page, Path file, long maxBytes) {
    return fetch(
        page,
        page.basicAuthorization(),
        address -> request(api.addressFor(address), api.headersFor(address)),
        Set.of(200, 204),
        response -> ApiPage.save(response, file, maxBytes));
  }

  /** Reads a reply that may be to a range. Each try asks for the headers anew. */
  public <T> T get(WebAddress address, Supplier<Headers> headers, IOFunction<Response, T> reader) {
    return fetch(
        address,
        address.basicAuthorization(),
        to -> request(to, headers.get()),
        Set.of(200, 206, 416),
        reader);
  }

  /** After an {@link IOException} from the reader, the request is made again. */
  private <T> T fetch(
      WebAddress first,
      @Nullable String credentials,
      Function<WebAddress, Request.Builder> requests,
      Set<Integer> expected,
      IOFunction<Response, T> reader) {
    return RETRY.get(
        () -> attempt(first, credentials, requests, expected, reader),
        "Interrupted while fetching " + first + ".");
  }

  private <T> T attempt(
      WebAddress first,
      @Nullable String credentials,
      Function<WebAddress, Request.Builder> requests,
      Set<Integer> expected,
      IOFunction<Response, T> reader) {
    WebAddress address = first;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Request.Builder request = requests.apply(address);
      if (credentials != null && address.sameServer(first)) {
        request.header("Authorization", credentials);
      }
      try (Response response = client.send(request)) {
        int status = response.code();
        if (expected.contains(status)) {
          return reader.apply(response);
        } else if (!response.isRedirect()) {
          String via = redirects == 0 ? "" : ", redirected to " + address + ",";
          var failure =
              new StorageException(
                  first + via + " answered HTTP " + status + ". " + advice(status));
          throw TRANSIENT.contains(status) ? HttpClient.retryAfter(response, failure) : failure;
        }
        address = redirect(address, response.header("Location"));
      } catch (IOException e) {
        TealrunException failure = Failures.ofIo("Cannot fetch " + address + ": " + e, e);
        throw e instanceof SSLException ? failure : Retry.after(failure);
      }
    }
    throw new StorageException(first + " redirects more than " + MAX_REDIRECTS + " times.");
  }

  private static String headerValue(WebAddress address, String authorization) {
    if (!authorization.strip().matches("[ -~]*")) {
      throw new TealrunException(
          "The authorization for " + address + " must be one line of ASCII text.");
    }
    return authorization.strip();
  }

  private Request.Builder request(WebAddress address, Headers headers) {
    requireAllowed(address);
    return new Request.Builder().url(address.url()).headers(headers);
  }

  void requireAllowed(WebAddress address) {
    if (address.isExposed() && plainHttp == PlainHttp.LOOPBACK_ONLY) {
      throw new TealrunException(
          address
              + " is plain http, so anyone on the way could change what it sends. Use https, or say allowPlainHttp() or allow_plain_http: true.");
    }
  }

  static WebAddress redirect(WebAddress from, @Nullable String location) {
    HttpUrl target = location == null ? null : from.url().resolve(location);
    if (target == null) {
      throw new StorageException(from + " redirects to something that is not an HTTP URL.");
    }
    var to = new WebAddress(target);
    if (from.url().isHttps() && !target.isHttps()) {
      throw new StorageException(
          from + " redirects from https to plain http, which is not followed: " + to);
    }
    return to;
  }

  private static byte[] body(WebAddress address, Response response, int maxBytes)
      throws IOException {
    if (response.body().contentLength() > maxBytes
        || response.body().source().request(maxBytes + 1L)) {
      throw new TealrunException(address + " is over the limit of " + maxBytes + " bytes.");
    }
    return response.body().bytes();
  }

  private static String advice(int status) {
    return switch (status) {
      case 401, 403 -> "Check the authorization.";
      case 404 -> "Check the name; a private server may also need authorization.";
      default -> TRANSIENT.contains(status) ? "Try again later." : "Check the URL.";
    };
  }

  @Override
  public void close() {
    client.close();
  }
}
