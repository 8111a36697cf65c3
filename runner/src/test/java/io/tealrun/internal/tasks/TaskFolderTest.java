package io.tealrun.internal.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskFolderTest {
  private final MockWebServer server = new MockWebServer();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void readsALocalFileWithoutItsByteOrderMark(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a.sql"), "\uFEFFSELECT 'é'");
    for (String spelling : List.of(folder.toString(), folder.toUri().toString())) {
      assertThat(read(spelling, "a.sql")).isEqualTo(new TaskFile("a.sql", "SELECT 'é'"));
    }
  }

  @Test
  void saysWhyALocalFileCannotBeRead(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("sales.sql"), "SELECT 1", StandardCharsets.UTF_16);
    Files.write(folder.resolve("big.sql"), new byte[TaskFile.MAX_BYTES + 1]);
    String path = folder.toString();
    assertThatThrownBy(() -> read(path, "sales.sql")).hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> read(path, "slaes.sql"))
        .hasMessageContaining("Did you mean 'sales.sql'?");
    assertThatThrownBy(() -> read(path, "big.sql")).hasMessageContaining("limit of 16 MiB");
    assertThatThrownBy(() -> read(path + "/no", "a.sql")).hasMessageContaining("does not exist");
    assertThatThrownBy(() -> read(null, "a.sql")).hasMessageContaining("A task folder is needed");
  }

  @Test
  void fetchesUnderTheUrlKeepingItsQuery() throws Exception {
    String url = serve(200, "\uFEFFSELECT 1");
    try (var folder = folder(url + "/sql/?sig=s", "Bearer t")) {
      assertThat(folder.read("a b.sql").text()).isEqualTo("SELECT 1");
    }
    var request = server.takeRequest();
    assertThat(request.getTarget()).isEqualTo("/sql/a%20b.sql?sig=s");
    assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer t");
  }

  @ParameterizedTest
  @CsvSource({"404,no,answered HTTP 404", "200,' <!DOCTYPE html>',is an HTML page"})
  void errorsNameTheUrlWithoutItsSecrets(int status, String body, String problem)
      throws IOException {
    String url = serve(status, body);
    assertThatThrownBy(() -> read(url.replace("//", "//me:secret@") + "/sql?sig=secret", "a.sql"))
        .hasMessageStartingWith(url + "/sql/a.sql " + problem)
        .hasMessageNotContaining("secret");
    assertThat(server.getRequestCount()).isOne();
  }

  private String serve(int status, String body) throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    server.enqueue(new MockResponse.Builder().code(status).body(body).build());
    return "http://localhost:" + server.getPort();
  }

  private static TaskFolder folder(@Nullable String folder, @Nullable String authorization) {
    var stores = new Stores(FileCache.Settings.defaults(), transfer -> {});
    return TaskFolder.of(folder, authorization, false, stores::locate, Optional::empty);
  }

  private static TaskFile read(@Nullable String folder, String name) {
    try (var tasks = folder(folder, null)) {
      return tasks.read(name);
    }
  }
}
