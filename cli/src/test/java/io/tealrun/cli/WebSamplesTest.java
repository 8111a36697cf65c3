package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the samples that read from a web server. */
class WebSamplesTest {
  @TempDir Path lake;

  @Test
  void thePagedApiLoadsEachTicketOnce() throws IOException {
    run("paged-api", "api=%s");
    run("paged-api", "api=%s");
    assertThat(
            csv(
                "SELECT id, opened + 1 AS due, refund::DECIMAL(9,2) refund, escalated FROM tickets ORDER BY id"))
        .isEqualTo(
            "id,due,refund,escalated\n1,2024-03-02,12.50,\n2,2024-03-03,,\n3,2024-03-15,80.05,true\n");
  }

  @Test
  void theEventsAreFlattenedAndAggregated() throws IOException {
    run("json-events", "events_url=%s/events.json");
    assertThat(csv("FROM daily_items ORDER BY ALL"))
        .isEqualTo("day,country,events,items\n2024-03-01,DE,2,7\n2024-03-02,FR,1,1\n");
  }

  private void run(String sample, String param) throws IOException {
    Path folder = Path.of("..", "sample-sql", sample);
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body =
                Files.readAllBytes(folder.resolve("data" + exchange.getRequestURI().getPath()));
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    try {
      String url = "http://localhost:" + server.getAddress().getPort();
      Invocation.of(
              Map.of(),
              "run",
              folder.resolve("pipeline.yaml").toString(),
              "--workspace",
              lake.toString(),
              "--lakehouse",
              "test",
              "--param",
              param.replace("%s", url))
          .result();
    } finally {
      server.stop(0);
    }
  }

  private String csv(String sql) {
    return Invocation.of(Invocation.environment(lake, "test"), "sql", "--format", "csv", sql)
        .result();
  }
}
