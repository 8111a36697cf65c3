package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the real launcher beside scripts that stand in for Maven and Java and report their calls.
 */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path folder;
  private Path clone;
  private Path jdk;

  @BeforeEach
  void makeClone() throws IOException {
    clone = Files.createDirectory(folder.resolve("my clone"));
    jdk = folder.resolve("my jdk");
    script(clone.resolve("tealrun"), Files.readString(Path.of("../tealrun")));
    Files.createFile(clone.resolve("pom.xml"));
    for (String module : List.of("tasks-sdk", "runner", "ai", "pdf", "mail", "spark", "cli")) {
      Files.createDirectories(clone.resolve(module + "/src/main"));
      Files.createFile(clone.resolve(module + "/pom.xml"));
    }
    script(jdk.resolve("bin/java"), "#!/bin/sh\nprintf '[%s]' \"$@\"");
    script(folder.resolve("mvn"), "#!/bin/sh\necho maven ran; touch cli/target/tealrun.jar");
  }

  @Test
  void buildsOnlyWhenMissingOrStale() throws Exception {
    assertThat(launch().err()).contains("maven ran");
    assertThat(launch().err()).isEmpty();

    Path edited = Files.createFile(clone.resolve("runner/src/main/New.java"));
    Files.setLastModifiedTime(edited, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(launch().err()).contains("maven ran");
  }

  @Test
  void passesOptionsAndArgumentsToTheChosenJava() throws Exception {
    assertThat(launch().result())
        .doesNotContain("maven ran")
        .contains("[-Xmx1g][-Da=b][-jar]")
        .endsWith("my clone/cli/target/tealrun.jar][sql][SELECT *]");
  }

  @Test
  void aChangedLibraryGetsAnotherArchiveOfClasses() throws Exception {
    // A Java that cannot make one leaves an empty one.
    script(jdk.resolve("bin/java"), "#!/bin/sh\nexit 1");
    launch();
    Files.createFile(Files.createDirectory(clone.resolve("cli/target/lib")).resolve("new.jar"));

    launch();

    assertThat(clone.resolve("cli/target/class-archives").toFile().list()).hasSize(2);
  }

  @Test
  void aLibraryRebuiltWithinAMinuteGetsAnotherArchiveOfClasses() throws Exception {
    script(jdk.resolve("bin/java"), "#!/bin/sh\nexit 1");
    Path jar = Files.createDirectories(clone.resolve("cli/target/lib")).resolve("a.jar");
    Files.createFile(jar);

    for (int second = 1; second <= 2; second++) {
      Files.setLastModifiedTime(jar, FileTime.from(Instant.ofEpochSecond(second)));
      launch();
    }

    assertThat(clone.resolve("cli/target/class-archives").toFile().list()).hasSize(2);
  }

  @Test
  void aFailedBuildRunsNothing() throws Exception {
    script(folder.resolve("mvn"), "#!/bin/sh\nexit 1");

    Invocation failed = launch();
    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.out()).isEmpty();
  }

  private Invocation launch() throws Exception {
    var builder =
        new ProcessBuilder(clone.resolve("tealrun").toString(), "sql", "SELECT *")
            .directory(folder.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                jdk.toString(),
                "JAVA_OPTS",
                "-Xmx1g -Da=b",
                "PATH",
                folder + ":" + System.getenv("PATH")));
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Invocation(process.waitFor(), out, err);
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }
}
