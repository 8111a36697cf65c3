package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentProxyTest {
  @ParameterizedTest
  @CsvSource({
    "https://onelake.example.com/a,true", "http://onelake.example.com/a,false",
        "https://inside.corp/a,false", "https://a.INSIDE.corp/a,false",
    "https://notinside.corp/a,true", "https://x.lab/a,false", "https://port.example:8443/,false",
        "https://port.example/,true",
    "https://10.1.2.3/,false", "https://11.1.2.3/,true", "https://127.0.0.1:1/,false",
        "https://localhost/,false"
  })
  void noProxyNamesTheHostsThatAreReachedDirectly(String url, boolean proxied) {
    var selector =
        new EnvironmentProxy(
            Map.of(
                "HTTPS_PROXY",
                "127.0.0.1:3128",
                "no_proxy",
                "inside.corp, *.lab,port.example:8443,10.0.0.0/8"),
            ProxySelector.of(null),
            System.err);

    assertThat(selector.select(URI.create(url)))
        .containsExactly(
            proxied
                ? new Proxy(
                    Proxy.Type.HTTP, new InetSocketAddress(InetAddress.getLoopbackAddress(), 3128))
                : Proxy.NO_PROXY);
  }

  /** The proxy leads nowhere, and the host is one that cannot exist. */
  @ParameterizedTest
  @ValueSource(strings = {"FROM 'https://files.invalid/a.csv'", "FROM t"})
  @Timeout(60)
  void theCommandAsksTheProxyWithItsPassword(String sql, @TempDir Path folder) throws Exception {
    try (var proxy = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      var command =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-Djava.io.tmpdir=" + folder,
              "-cp",
              System.getProperty("java.class.path"),
              Main.class.getName(),
              "sql",
              sql,
              "--workspace",
              "Analytics",
              "--lakehouse",
              "Sales");
      command
          .environment()
          .keySet()
          .removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
      command
          .environment()
          .putAll(
              Map.of(
                  "HTTPS_PROXY",
                  "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort(),
                  "XDG_CACHE_HOME",
                  folder.toString(),
                  "AZURE_STORAGE_TOKEN",
                  "token",
                  "TEALRUN_STORAGE_ENDPOINT",
                  "https://onelake.invalid"));
      Process process =
          command.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
      try {
        proxy.setSoTimeout(30_000);
        assertThat(refuse(proxy).get(0))
            .startsWith(
                "CONNECT " + (sql.contains("files") ? "files" : "onelake") + ".invalid:443");
        assertThat(refuse(proxy))
            .map(line -> line.replace("-authorization", "-Authorization"))
            .contains(
                "Proxy-Authorization: Basic "
                    + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)));
      } finally {
        process.destroyForcibly().waitFor();
      }
    }
  }

  /** Gives the lines of the next request. */
  private static List<String> refuse(ServerSocket proxy) throws IOException {
    try (Socket client = proxy.accept()) {
      List<String> lines =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      client
          .getOutputStream()
          .write(
              "HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm=\"proxy\"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
                  .getBytes(UTF_8));
      return lines;
    }
  }
}
