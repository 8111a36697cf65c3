package io.tealrun.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs another program. */
final class Child {
  private Child() {}

  /** Waits for the program to succeed, and returns its standard output. */
  static String run(Path folder, String... command) throws IOException, InterruptedException {
    Path errors = folder.resolve("errors.log");
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command[0] + " failed: " + output + Files.readString(errors));
    }
    return output;
  }
}
