package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A JVM of its own on the tests' class path. Closing it kills it if it still runs. */
final class ChildJvm implements AutoCloseable {
  private static final String READY = "ready";
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Process process;
  private final Path errors;

  private ChildJvm(Process process, Path errors) {
    this.process = process;
    this.errors = errors;
  }

  /** Starts a class's {@code main}, keeping its standard error in a file under {@code scratch}. */
  static ChildJvm start(Path scratch, Class<?> main, String... args) throws IOException {
    return start(scratch, Map.of(), main, args);
  }

  static ChildJvm start(Path scratch, Map<String, String> variables, Class<?> main, String... args)
      throws IOException {
    return start(List.of(), scratch, variables, main, args);
  }

  /** Starts Java by way of a command that ends by running its arguments. */
  static ChildJvm start(
      List<String> wrapper,
      Path scratch,
      Map<String, String> variables,
      Class<?> main,
      String... args)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData", // Its warnings would come among the output.
            // What a killed child leaves behind goes away with the test's folder.
            "-Djava.io.tmpdir=" + scratch,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    command.addAll(List.of(args));
    Path errors = Files.createTempFile(scratch, main.getSimpleName(), ".log");
    var builder = new ProcessBuilder(command).redirectError(errors.toFile());
    builder.environment().putAll(variables);
    Process process = builder.start();
    // A child that hangs fails its test instead of holding up the build.
    CompletableFuture.delayedExecutor(LIMIT.toSeconds(), TimeUnit.SECONDS)
        .execute(process::destroyForcibly);
    return new ChildJvm(process, errors);
  }

  /** Called in a child: waits until the test calls {@link #releaseTogether}. */
  static void awaitRelease() throws IOException {
    System.out.println(READY);
    System.in.readAllBytes();
  }

  /** Waits until every child is in {@link #awaitRelease}, then lets them all go on. */
  static void releaseTogether(List<ChildJvm> children) throws IOException {
    for (ChildJvm child : children) {
      assertThat(child.process.inputReader().readLine()).as(child.errors()).isEqualTo(READY);
    }
    for (ChildJvm child : children) {
      child.process.getOutputStream().close();
    }
  }

  /** Waits for exit status 0, and returns the lines of standard output. */
  List<String> awaitSuccess() throws IOException, InterruptedException {
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as(errors()).isZero();
    return output;
  }

  /** Waits for the next line of standard output. */
  String awaitLine() throws IOException {
    String line = process.inputReader().readLine();
    assertThat(line).as(errors()).isNotNull();
    return line;
  }

  /** Sends SIGKILL after a delay, and returns the lines of standard output not yet read. */
  List<String> killAfter(Duration delay) throws IOException, InterruptedException {
    boolean ended = process.waitFor(delay.toNanos(), TimeUnit.NANOSECONDS);
    assertThat(ended).as(errors()).isFalse();
    // The process's own method would also close its output.
    process.toHandle().destroyForcibly();
    process.waitFor();
    return process.inputReader().lines().toList();
  }

  private String errors() throws IOException {
    return Files.readString(errors);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
