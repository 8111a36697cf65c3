package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.cli.Page.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
  @Test
  void theReadmeShowsTheProjectThatInitMakes(@TempDir Path folder) throws IOException {
    Invocation.of(Map.of(), "init", folder.toString()).result();

    assertThat(Page.read(Page.PROJECT.resolve("README.md")).blocks().map(Block::code))
        .contains(
            Files.readString(folder.resolve("revenue.sql")),
            Files.readString(folder.resolve("pipeline.yaml")));
  }

  @Test
  void initReplacesNoFile(@TempDir Path folder) throws IOException {
    Path mine = Files.writeString(folder.resolve("revenue.sql"), "SELECT 1");

    Invocation refused = Invocation.of(Map.of(), "init", folder.toString());

    assertThat(refused.status()).isEqualTo(2);
    assertThat(folder.toFile().list()).containsExactly("revenue.sql");
    assertThat(mine).hasContent("SELECT 1");
  }
}
