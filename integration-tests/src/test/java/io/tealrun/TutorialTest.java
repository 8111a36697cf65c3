package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial in a shell, as its reader would, with the test server in Fabric's place. */
@DisabledOnOs(OS.WINDOWS)
class TutorialTest {
  private static final Path PROGRAM = Path.of("../cli/target/tealrun.jar").toAbsolutePath();
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```$");
  private static final String END = "--- end of block ---";

  /** The environment has a token already, so that nothing signs in. */
  private static final String COMMANDS =
      """
      tealrun() { "$JAVA" -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -jar "$PROGRAM" "$@"; }
      az() { :; }
      """;

  @RegisterExtension final TestOneLake fabric = new TestOneLake();

  private record Block(String language, String code) {
    /** A file's block starts with a comment that names it. */
    String commands() {
      return switch (language) {
        case "sh" -> code;
        case "text" -> "";
        default ->
            "cat >%s <<'EOF'\n%sEOF\n"
                .formatted(
                    code.lines().findFirst().orElseThrow().replaceFirst("^(#|--) ", ""), code);
      };
    }
  }

  @Test
  void eachCommandPrintsWhatTheTutorialShows(@TempDir Path folder) throws IOException {
    assumeTrue(Files.exists(PROGRAM), "needs the packaged command, which mvn verify makes");
    List<Block> blocks =
        BLOCK
            .matcher(Files.readString(Path.of("../docs/tutorial.md")))
            .results()
            .map(block -> new Block(block.group(1), block.group(2)))
            .toList();
    var script = new StringBuilder(COMMANDS);
    blocks.forEach(block -> script.append(block.commands()).append("echo '" + END + "'\n"));

    String[] printed = run(script.toString(), folder).split(END + "\n", -1);

    assertThat(printed).hasSize(blocks.size() + 1);
    for (int i = 0; i < blocks.size(); i++) {
      boolean isShown = i + 1 < blocks.size() && blocks.get(i + 1).language().equals("text");
      String shown = isShown ? blocks.get(i + 1).code() : "";
      assertThat(steady(printed[i])).as("%s", blocks.get(i)).isEqualTo(steady(shown));
    }
    try (Tealrun con = fabric.builder().build()) {
      assertThat(con.sql("SELECT sum(orders) FROM revenue").value(int.class)).isEqualTo(6);
    }
  }

  private String run(String script, Path folder) throws IOException {
    var shell =
        new ProcessBuilder("sh", "-c", script).directory(folder.toFile()).redirectErrorStream(true);
    shell
        .environment()
        .putAll(
            Map.of(
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "PROGRAM", PROGRAM.toString(),
                "XDG_CACHE_HOME", folder.resolve("cache").toString(),
                "TEALRUN_STORAGE_ENDPOINT", fabric.server.endpoint(),
                "TEALRUN_API_ENDPOINT", fabric.server.endpoint(),
                "AZURE_STORAGE_TOKEN",
                    fabric
                        .server
                        .tokens()
                        .issue(OneLakeServer.OWNER, Tokens.STORAGE, Duration.ofHours(1))));
    return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
  }

  /** Without the lines that the tutorial leaves out, and what differs from run to run. */
  private static String steady(String output) {
    return output
        .replaceAll("(?m)^\\S+: started\n", "")
        .replaceAll("\\d+\\.\\d s", "")
        .replaceAll("run [-\\p{XDigit}…]{8,}", "");
  }
}
