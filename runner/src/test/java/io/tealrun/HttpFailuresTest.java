package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpFailuresTest {
  @TempDir Path folder;
  private final MockWebServer server = new MockWebServer();
  private Tealrun con;
  private String url;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    url = "http://127.0.0.1:" + server.getPort() + "/rows";
    con =
        Tealrun.builder()
            .workspace(folder)
            .lakehouse("test")
            .cacheFolder(folder.resolve("cache"))
            .build();
  }

  @AfterEach
  void stop() {
    con.close();
    server.close();
  }

  private void load(String page) {
    server.enqueue(new MockResponse.Builder().body(page).build());
    con.run(List.of(Task.load("t", RestSource.of(url), Mode.APPEND))).orThrow();
  }

  @Test
  void aRefusedPageIsAFailureOfStorage() {
    server.enqueue(new MockResponse.Builder().code(403).build());

    assertThatThrownBy(() -> load("[]"))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("HTTP 403");
  }

  @Test
  void aPageThatRepeatsAKeyIsRefused() {
    assertThatThrownBy(() -> load("[{\"id\": 1, \"id\": 2}]"))
        .hasMessageContaining("repeats a key");
  }

  @Test
  void aPageThatNestsWithoutEndIsRefused() {
    assertThatThrownBy(() -> load("[".repeat(3000) + "]".repeat(3000)))
        .hasMessageContaining("not valid JSON");
  }

  @Test
  void aHugeExponentIsNotWrittenOut() {
    load("[{\"n\": 1e999999, \"zero\": 0e999999}]");

    assertThat(con.sql("SELECT n || ' ' || (zero = 0) FROM t").value(String.class))
        .isEqualTo("1e999999 true");
  }
}
