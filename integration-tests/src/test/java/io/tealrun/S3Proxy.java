package io.tealrun;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An in-memory S3 server that checks signatures, with one empty bucket, {@code lake}. */
final class S3Proxy implements AutoCloseable {
  static final String KEY_ID = "tester";
  static final String SECRET = "loopback-only-secret";
  static final Region REGION = Region.US_EAST_1;

  private final ServerProcess server;

  S3Proxy(Path scratch) throws IOException {
    Path settings =
        Files.write(
            scratch.resolve("s3proxy.properties"),
            List.of(
                "s3proxy.endpoint=http://127.0.0.1:0",
                "s3proxy.authorization=aws-v4",
                "s3proxy.identity=" + KEY_ID,
                "s3proxy.credential=" + SECRET,
                "jclouds.provider=transient",
                "jclouds.identity=unused",
                "jclouds.credential=unused"));
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "org.gaul.s3proxy.Main",
            "--properties",
            settings.toString());
    command
        .environment()
        .put("CLASSPATH", Files.readString(Path.of("../s3-server/target/classpath.txt")));
    server = new ServerProcess(command, Pattern.compile("Started .*\\{127\\.0\\.0\\.1:(\\d+)}"));
    try (S3Client client = client()) {
      client.createBucket(bucket -> bucket.bucket("lake"));
    }
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.port();
  }

  TealrunBuilder configure(TealrunBuilder builder) {
    return builder.s3Endpoint(endpoint()).s3Region(REGION.id()).s3Credentials(KEY_ID, SECRET);
  }

  /** A view of the server that does not go through tealrun. The caller closes it. */
  S3Client client() {
    return S3Client.builder()
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .endpointOverride(URI.create(endpoint()))
        .region(REGION)
        .credentialsProvider(() -> AwsBasicCredentials.create(KEY_ID, SECRET))
        .build();
  }

  @Override
  public void close() {
    server.close();
  }
}
