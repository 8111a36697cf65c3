package io.tealrun.fabric;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs the command line as a Spark job definition. Fabric's class path has other versions of
 * tealrun's libraries, so they are unpacked from this jar and loaded where neither sees the other.
 */
public final class Main {
  private Main() {}

  /** It throws for a command that fails, since a Spark job must not end its JVM. */
  public static void main(String[] args)
      throws IOException, URISyntaxException, ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    var host = new SparkHost(thread.getContextClassLoader());
    host.startSession();
    URL[] program = {unpack().resolve("tealrun.jar").toUri().toURL()};
    int status;
    try (var isolated =
        new URLClassLoader("tealrun", program, ClassLoader.getPlatformClassLoader())) {
      thread.setContextClassLoader(isolated);
      UnaryOperator<String> tokens = host::token;
      status =
          (Integer)
              isolated
                  .loadClass("io.tealrun.cli.Hosted")
                  .getMethod("run", String[].class, UnaryOperator.class)
                  .invoke(null, args, tokens);
    } finally {
      thread.setContextClassLoader(host.loader());
    }
    if (status != 0) {
      throw new IllegalStateException(
          "tealrun ended with status " + status + ". The driver's standard error says why.");
    }
  }

  private static Path unpack() throws IOException, URISyntaxException {
    Path folder = Files.createTempDirectory("tealrun-program");
    folder.toFile().deleteOnExit();
    Path jar = Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem entries = FileSystems.newFileSystem(jar);
        Stream<Path> packed = Files.walk(entries.getPath("program"))) {
      for (Path entry : packed.toList()) {
        Files.copy(entry, folder.resolve(entry.toString())).toFile().deleteOnExit();
      }
    }
    return folder.resolve("program");
  }
}
