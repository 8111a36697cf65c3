package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Store;
import io.tealrun.internal.storage.s3.S3Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

/** What is particular to S3, on a server that others wrote. */
@Tag("interop")
class S3ServerTest {
  @TempDir static Path scratch;
  private static S3Proxy server;
  private static Store store;

  @BeforeAll
  static void start() throws IOException {
    server = new S3Proxy(scratch);
    store =
        S3Settings.DEFAULTS
            .withEndpoint(server.endpoint())
            .withRegion(S3Proxy.REGION.id())
            .withKeys(new S3Settings.Keys(S3Proxy.KEY_ID, S3Proxy.SECRET, Optional.empty()))
            .open();
  }

  @AfterAll
  static void stop() {
    store.close();
    server.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 3_000_000})
  void theSecondWriterLosesAndChangesNothing(int size) throws IOException {
    Location file = store.locate("s3://lake/race/a b+é%20#" + size);
    file.create(out -> out.write(random(size)));
    assertThatThrownBy(() -> file.create(out -> out.write('x')))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file.readAllBytes()).isEqualTo(random(size));
    assertThat(store.locate("s3://lake/race").list()).contains(file.status().orElseThrow());
  }

  @Test
  void aLargeFileGoesUpInPartsAndComesDownByRange() throws IOException {
    byte[] bytes = random(35_000_000);
    Location file = store.locate("s3://lake/large");
    file.upload(Files.write(scratch.resolve("large"), bytes));

    var out = new ByteArrayOutputStream();
    file.download(file.status().orElseThrow(), 5, bytes.length - 9, out);
    assertThat(Arrays.mismatch(out.toByteArray(), Arrays.copyOfRange(bytes, 5, bytes.length - 4)))
        .isEqualTo(-1);
    try (S3Client client = server.client()) {
      assertThat(client.listMultipartUploads(list -> list.bucket("lake")).uploads()).isEmpty();
    }
  }

  @Test
  void aDownloadOfAFileThatHasChangedFails() throws IOException {
    Location file = store.locate("s3://lake/changing");
    file.create(out -> out.write('a'));
    Location.Entry old = file.status().orElseThrow();
    file.replace(out -> out.write('b'));
    assertThatThrownBy(() -> file.download(old, 0, 1, OutputStream.nullOutputStream()))
        .hasMessageContaining("changed while");
  }

  @Test
  void aMissingBucketIsNotAMissingTable() {
    assertThatThrownBy(() -> query(builder().workspace("s3://absent")))
        .hasMessageContaining("the bucket absent does not exist");
  }

  @Test
  void aWrongKeyIsNamedButNotPrinted() {
    assertThatThrownBy(() -> query(builder().s3Credentials(S3Proxy.KEY_ID, "hunter2")))
        .hasMessageContaining("credentials are wrong")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aPipelineFileNamesTheEndpointAndEitherScheme(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("t.sql"), "SELECT 42 AS n");
    String yaml =
        """
        workspace: s3a://lake/from-file
        lakehouse: sales
        s3_endpoint: %s
        s3_region: us-east-1
        tasks: [{sql: t, mode: overwrite}]
        """;
    PipelineFile file =
        PipelineFile.load(
            Files.writeString(folder.resolve("p.yaml"), yaml.formatted(server.endpoint())));
    // Were the file's endpoint ignored, requests would go to a path that this server lacks.
    try (Tealrun con = file.configure(builder().s3Endpoint(server.endpoint() + "/wrong")).build()) {
      con.run(file.pipeline()).orThrow();
    }
    assertThat(
            query(builder().workspace("s3://lake/from-file").cacheFolder(folder.resolve("cold"))))
        .containsExactly(42);
  }

  private static TealrunBuilder builder() {
    return server
        .configure(Tealrun.builder())
        .workspace("s3://lake")
        .lakehouse("sales")
        .cacheFolder(scratch.resolve("cache"));
  }

  private static List<Integer> query(TealrunBuilder builder) {
    try (Tealrun con = builder.build()) {
      return con.sql("SELECT n FROM t").list(Integer.class);
    }
  }

  private static byte[] random(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }
}
