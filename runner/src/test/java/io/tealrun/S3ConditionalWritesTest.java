package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server other than Amazon's gets a new table only if it obeys {@code If-None-Match}. */
class S3ConditionalWritesTest {
  private final MockWebServer server = new MockWebServer();
  private final Set<String> objects = ConcurrentHashMap.newKeySet();
  private final List<String> puts = new CopyOnWriteArrayList<>();

  @TempDir Path cache;

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aServerThatIgnoresTheConditionIsRefused() throws IOException {
    try (Tealrun con = connect(/* obeysConditions= */ false)) {
      assertThatThrownBy(() -> con.sql("CREATE TABLE t (n INT)"))
          .hasMessageContainingAll("table dbo.t", "ignores If-None-Match");
    }
    assertThat(objects).isEmpty();
  }

  @Test
  void oneThatObeysItIsTriedOnce() throws IOException {
    try (Tealrun con = connect(/* obeysConditions= */ true)) {
      con.sql("CREATE TABLE t (n INT); CREATE TABLE u (n INT)");
    }
    assertThat(puts).filteredOn(key -> key.endsWith(".tmp")).hasSize(2);
    assertThat(objects).hasSize(2).allMatch(key -> key.endsWith("0.json"));
  }

  private Tealrun connect(boolean obeysConditions) throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request, obeysConditions).build();
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
    return Tealrun.builder()
        .workspace("s3://lake")
        .lakehouse("sales")
        .s3Endpoint("http://127.0.0.1:" + server.getPort())
        .s3Region("eu-north-1")
        .s3Credentials("id", "secret-key")
        .cacheFolder(cache)
        .build();
  }

  /** Keeps only the keys of objects, and lists none. */
  private MockResponse.Builder answer(RecordedRequest request, boolean obeysConditions) {
    String key = request.getUrl().encodedPath();
    var answer = new MockResponse.Builder();
    return switch (request.getMethod()) {
      case "PUT" -> {
        puts.add(key);
        boolean taken = !objects.add(key);
        yield answer.code(taken && obeysConditions ? 412 : 200);
      }
      case "HEAD" ->
          objects.contains(key)
              ? answer.setHeader("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")
              : answer.code(404);
      case "DELETE" -> answer.code(objects.remove(key) ? 204 : 404);
      default -> answer.body("<ListBucketResult/>");
    };
  }
}
