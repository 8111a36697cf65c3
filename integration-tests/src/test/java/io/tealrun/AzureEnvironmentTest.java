package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.onelake.Tokens;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a pipeline file and the environment set, seen from a JVM of its own. */
class AzureEnvironmentTest {
  @RegisterExtension final TestOneLake lake = new TestOneLake();
  @TempDir Path folder;

  /** Writes and reads a table as a pipeline file says. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (Tealrun con = PipelineFile.load(Path.of(args[0])).configure(Tealrun.builder()).build()) {
        con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable("t");
        con.sql("FROM t").show();
      }
    }
  }

  @Test
  void aLocalRunLoadsNoAzureOrAwsClass() throws Exception {
    assertThat(classesLoaded("workspace: ./lake", Map.of()))
        .anyMatch(line -> line.contains(" io.delta.kernel."))
        .noneMatch(
            line ->
                line.matches(
                    "\\S* (com\\.azure|com\\.microsoft|software\\.amazon|\\S*\\.azurebfs)\\..*"));
  }

  @Test
  void theTokenVariableBeatsTheFileVariable() throws Exception {
    classesLoaded(
        "workspace: Analytics",
        Map.of(
            "TEALRUN_STORAGE_ENDPOINT",
            lake.server.endpoint(),
            "AZURE_STORAGE_TOKEN",
            token(),
            "TEALRUN_TOKEN_FILE",
            folder.resolve("absent").toString()));

    assertThat(lake.lakehouse.files("Tables/dbo/t/_delta_log"))
        .containsKey("00000000000000000000.json");
  }

  @Test
  void thePipelineFileBeatsTheEnvironment() throws Exception {
    Files.writeString(folder.resolve("token"), token());

    classesLoaded(
        "workspace: Analytics\ntoken_file: token\nstorage_endpoint: " + lake.server.endpoint(),
        Map.of(
            "TEALRUN_STORAGE_ENDPOINT",
            lake.server.endpoint() + "/wrong",
            "AZURE_STORAGE_TOKEN",
            "stale"));

    assertThat(lake.lakehouse.files("Tables/dbo/t/_delta_log"))
        .containsKey("00000000000000000000.json");
    assertThat(folder.resolve("cache")).isNotEmptyDirectory();
  }

  private String token() {
    return lake.server.tokens().issue("owner", Tokens.STORAGE, Duration.ofHours(1));
  }

  private List<String> classesLoaded(String settings, Map<String, String> variables)
      throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            settings
                + "\nlakehouse: Sales\ncache_folder: cache\ncache_limit: 1.5 GiB\ntasks: [{sql: t, mode: append}]");
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("JAVA_TOOL_OPTIONS", "-verbose:class");
    try (ChildJvm child = ChildJvm.start(folder, environment, Child.class, file.toString())) {
      return child.awaitSuccess();
    }
  }
}
