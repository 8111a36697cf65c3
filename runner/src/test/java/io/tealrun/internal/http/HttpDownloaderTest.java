package io.tealrun.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.http.HttpDownloader.PlainHttp;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpDownloaderTest {
  private final MockWebServer server = new MockWebServer();
  private final MockWebServer other = new MockWebServer();
  private final HttpDownloader http =
      new HttpDownloader(PlainHttp.LOOPBACK_ONLY, Duration.ofSeconds(30), Duration.ZERO);

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    other.start(InetAddress.getLoopbackAddress(), 0);
  }

  @AfterEach
  void stop() {
    http.close();
    server.close();
    other.close();
  }

  @Test
  void authorizationFollowsRedirectsOnlyOnTheFirstServer() throws InterruptedException {
    answer(302, "Location", "/moved");
    answer(307, "Location", url(other));
    other.enqueue(new MockResponse.Builder().body("ok").build());
    assertThat(get()).isEqualTo("ok");
    assertThat(server.takeRequest().getHeaders().get("Authorization")).isEqualTo("Bearer t");
    assertThat(server.takeRequest().getHeaders().get("Authorization")).isEqualTo("Bearer t");
    assertThat(other.takeRequest().getHeaders().get("Authorization")).isNull();
  }

  @Test
  void retriesATransientFailure() {
    answer(429, "Retry-After", "0");
    answer(502, "Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT");
    server.enqueue(new MockResponse.Builder().body("ok").build());
    assertThat(get()).isEqualTo("ok");
  }

  @ParameterizedTest
  @CsvSource({
    "429,Retry-After,0,4,HTTP 429",
    "429,Retry-After,3600,1,HTTP 429",
    "302,Location,/again,11,more than 10 times"
  })
  void givesUp(int status, String header, String value, int requests, String message) {
    IntStream.range(0, 20).forEach(i -> answer(status, header, value));
    assertThatThrownBy(this::get).hasMessageContaining(message);
    assertThat(server.getRequestCount()).isEqualTo(requests);
  }

  @Test
  void refusesABodyOverTheLimitWhoseLengthIsNotDeclared() {
    server.enqueue(new MockResponse.Builder().chunkedBody("x".repeat(11), 3).build());
    assertThatThrownBy(this::get).hasMessageContaining("limit of 10 bytes");
  }

  @Test
  void plainHttpIsForLoopbackUnlessAllowed() {
    var remote = WebAddress.parse("http://127.0.0.1.example.invalid/a");
    assertThatThrownBy(() -> http.requireAllowed(remote)).hasMessageContaining("plain http");
    try (var lenient =
        new HttpDownloader(PlainHttp.ANY_HOST, Duration.ofSeconds(30), Duration.ZERO)) {
      org.assertj.core.api.Assertions.assertThatCode(() -> lenient.requireAllowed(remote))
          .doesNotThrowAnyException();
    }
  }

  @Test
  void neverGoesFromHttpsToHttp() {
    assertThatThrownBy(
            () -> HttpDownloader.redirect(WebAddress.parse("https://localhost/a"), url(server)))
        .hasMessageContaining("from https to plain http");
  }

  private void answer(int status, String header, String value) {
    server.enqueue(new MockResponse.Builder().code(status).addHeader(header, value).build());
  }

  private String get() {
    return new String(http.get(WebAddress.parse(url(server)), "Bearer t", 10), UTF_8);
  }

  private static String url(MockWebServer target) {
    return "http://localhost:" + target.getPort() + "/a";
  }
}
