package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tealrun.onelake.Tokens;
import io.tealrun.onelake.Traffic;
import io.tealrun.onelake.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where tokens come from, where they go, and what a refusal says. */
class OneLakeSignInTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @RegisterExtension final TestOneLake lake = new TestOneLake();
  private final List<HttpServer> otherServers = new ArrayList<>();

  @AfterEach
  void stopOtherServers() {
    otherServers.forEach(server -> server.stop(0));
  }

  @Test
  void connectingAsksForNothing() {
    var asked = new AtomicInteger();

    lake.builder()
        .workspace("My Workspace")
        .token(() -> "t" + asked.incrementAndGet())
        .build()
        .close();

    assertThat(asked).hasValue(0);
    assertThat(lake.server.takeTraffic().calls()).isEmpty();
  }

  @Test
  void aTokenFileIsReadAgainAfterA401(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFBearer " + token(HOUR) + "\r\n");
    try (Tealrun con = lake.builder().tokenFile(file).build()) {
      con.files().writeString("a", "1");
      lake.server.tokens().expireAll();
      Files.writeString(file, token(HOUR));

      assertThat(con.files().readString("a")).isEqualTo("1");
    }
  }

  @Test
  void aTokenIsKeptUntilTheExpiryThatItStates() {
    var asked = new AtomicInteger();
    try (Tealrun con =
        lake.builder()
            .token(() -> token(asked.getAndIncrement() == 0 ? Duration.ZERO : HOUR))
            .build()) {
      con.files().writeString("a", "1");
    }

    assertThat(asked).hasValue(2);
    assertThat(lake.server.takeTraffic().calls())
        .extracting(Traffic.Call::status)
        .doesNotContain(401);
  }

  @Test
  void twoConnectionsKeepTheirOwnIdentities() {
    lake.workspace.grant("guest", Workspace.Role.READER);
    try (Tealrun owner = lake.builder().build();
        Tealrun guest =
            lake.builder().credential(lake.server.tokens().credential("guest", HOUR)).build()) {
      owner.files().writeString("a", "1");
      assertThat(guest.files().readString("a")).isEqualTo("1");
      assertThatThrownBy(() -> guest.files().writeString("b", "2"))
          .hasMessageContaining("403")
          .hasMessageContaining("Contributor");
      owner.files().writeString("c", "3");
    }

    assertThat(lake.lakehouse.files("Files")).containsOnlyKeys("a", "c");
  }

  @Test
  void aRefusedTokenIsRenewedOnceAndNeverShown() {
    assertFailsWithout("hunter2", lake.builder().token(() -> "hunter2"), "401", "Sign in again");

    // An answer to HEAD has no reason, so a listing asks for it.
    assertThat(lake.server.takeTraffic().calls())
        .extracting(call -> call.request().method())
        .containsExactly("HEAD", "GET", "HEAD", "GET");
  }

  @Test
  void aMalformedTokenIsNeitherSentNorShown() {
    assertFailsWithout("hunter2", lake.builder().token(() -> "hunter2\nhunter2"), "is not a token");

    assertThat(lake.server.takeTraffic().calls()).isEmpty();
  }

  @Test
  void aFailingSupplierIsQuotedWithoutTheToken() {
    String token = token(HOUR);
    TealrunBuilder builder =
        lake.builder()
            .token(
                () -> {
                  throw new IllegalStateException("cannot store " + token);
                });

    assertFailsWithout(token, builder, "Cannot get a token", "cannot store ***");
  }

  @Test
  void aMissingTokenFileIsNamed(@TempDir Path folder) {
    assertThatThrownBy(() -> query(lake.builder().tokenFile(folder.resolve("absent"))))
        .hasMessageContaining("the token file " + folder.resolve("absent"));
  }

  @Test
  void aStorageTokenNeverGoesToTheApi() {
    String token = token(HOUR);

    assertFailsWithout(token, lake.builder().workspace("My Workspace").token(() -> token), "by id");
    assertThat(lake.server.takeTraffic().calls()).isEmpty();
  }

  @Test
  void aUrlOnAnotherHostIsRefused() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    String url = recorder(seen).replace("http://", "abfss://box@") + "/a.csv";
    try (Tealrun con = lake.builder().build()) {
      assertThatThrownBy(() -> con.sql("FROM read_csv('" + url + "')").list(String.class))
          .hasMessageContaining("gets no token");
    }

    assertThat(seen).isEmpty();
  }

  @Test
  void aLogCannotNameAFileOnAnotherHost() {
    try (Tealrun con = lake.builder().build()) {
      con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable("t");
    }
    lake.lakehouse.put(
        "Tables/dbo/t/_delta_log/00000000000000000001.json",
        """
        {"add":{"path":"abfss://box@other.dfs.core.windows.net/x.parquet","partitionValues":{},"size":99,"modificationTime":0,"dataChange":true}}
        """
            .getBytes(UTF_8));

    assertThatThrownBy(() -> query(lake.builder()))
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining("outside");
    assertThat(lake.server.takeTraffic().paths()).noneMatch(path -> path.startsWith("box"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Analytics", "My Workspace"})
  void aRedirectCarriesNoToken(String workspace) throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    String elsewhere = recorder(seen);
    var redirects = new AtomicInteger();
    String redirector =
        serve(
            exchange -> {
              redirects.incrementAndGet();
              exchange.getResponseHeaders().set("Location", elsewhere);
              exchange.sendResponseHeaders(307, -1);
              exchange.close();
            });

    assertThatThrownBy(
            () ->
                query(
                    lake.builder()
                        .workspace(workspace)
                        .storageEndpoint(redirector)
                        .apiEndpoint(redirector)))
        .isInstanceOf(TealrunException.class);
    assertThat(redirects).hasPositiveValue();
    assertThat(seen).noneMatch(authorization -> authorization.contains("Bearer"));
  }

  @Test
  void aSignatureIsRefusedAndNeverShown() {
    assertFailsWithout(
        "hunter2",
        lake.builder().workspace("abfss://box@acme.dfs.core.windows.net/x?sv=1&sig=hunter2"),
        "SAS");
    assertFailsWithout(
        "hunter2",
        lake.builder().storageEndpoint(lake.server.endpoint() + "?sig=hunter2"),
        "base URL");
  }

  @Test
  void anEndpointElsewhereMustBeEncrypted() {
    assertThatThrownBy(() -> lake.builder().storageEndpoint("http://lake.invalid").build())
        .hasMessageContaining("Use https");
  }

  private String token(Duration lifetime) {
    return lake.server.tokens().issue("owner", Tokens.STORAGE, lifetime);
  }

  private static void query(TealrunBuilder builder) {
    try (Tealrun con = builder.build()) {
      con.sql("FROM t").list(Integer.class);
    }
  }

  private static void assertFailsWithout(String secret, TealrunBuilder builder, String... advice) {
    assertThatThrownBy(() -> query(builder))
        .isInstanceOf(TealrunException.class)
        .hasMessageContainingAll(advice)
        .satisfies(
            e ->
                assertThat(org.assertj.core.util.Throwables.getStackTrace(e))
                    .doesNotContain(secret));
  }

  private String recorder(List<String> authorizations) throws IOException {
    return serve(
        exchange -> {
          authorizations.add(
              String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
          exchange.sendResponseHeaders(400, -1);
          exchange.close();
        });
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    otherServers.add(server);
    server.createContext("/", handler);
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }
}
