package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * Microsoft's Blob emulator, in memory, with one empty container, {@code lake}. It takes tokens
 * over TLS alone, so this JVM trusts its certificate, and no other, until it is closed.
 */
final class Azurite implements AutoCloseable {
  private static final Path PROGRAM = Path.of("../target/azurite/node_modules/.bin/azurite-blob");
  private static final String ACCOUNT = "devstoreaccount1";
  private static final String PASSWORD = "loopback";

  private final SSLContext usualTrust = SSLContext.getDefault();
  private final ServerProcess server;

  Azurite(Path scratch) throws Exception {
    assertThat(PROGRAM).as("Azurite, which .ci/run installs").exists();
    Path keys = selfSigned(scratch);
    List<String> command = new ArrayList<>(List.of(PROGRAM.toAbsolutePath().toString()));
    command.addAll(List.of("--disableTelemetry", "--inMemoryPersistence", "--silent"));
    command.addAll(List.of("--blobHost", "127.0.0.1", "--blobPort", "0", "--oauth", "basic"));
    command.addAll(List.of("--cert", keys.toString(), "--pwd", PASSWORD));
    server =
        new ServerProcess(
            new ProcessBuilder(command).directory(scratch.toFile()),
            Pattern.compile("listens on https://127\\.0\\.0\\.1:(\\d+)"));
    SSLContext.setDefault(trusting(keys));
    createContainer();
  }

  TealrunBuilder configure(TealrunBuilder builder) {
    return builder
        .workspace("abfss://lake@" + ACCOUNT + ".dfs.core.windows.net")
        .storageEndpoint(endpoint())
        .token(Azurite::token);
  }

  private String endpoint() {
    return "https://127.0.0.1:" + server.port() + "/" + ACCOUNT;
  }

  private void createContainer() throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(endpoint() + "/lake?restype=container"))
            .header("Authorization", "Bearer " + token())
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> answer =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
  }

  /** Azurite checks a token's claims, but not its signature. */
  private static String token() {
    long now = Instant.now().getEpochSecond();
    String claims =
        """
        {"aud": "https://storage.azure.com", "iss": "https://sts.windows.net/test/",
         "iat": %s, "nbf": %s, "exp": %s}
        """
            .formatted(now - 60, now - 60, now + 3600);
    return Stream.of("{\"alg\": \"RS256\", \"typ\": \"JWT\"}", claims, "unsigned")
        .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
        .collect(joining("."));
  }

  private static Path selfSigned(Path scratch) throws IOException, InterruptedException {
    Path keys = scratch.resolve("azurite.pfx");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=Azurite"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1"));
    command.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
    return keys;
  }

  private static SSLContext trusting(Path keys) throws Exception {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  @Override
  public void close() {
    SSLContext.setDefault(usualTrust);
    server.close();
  }
}
