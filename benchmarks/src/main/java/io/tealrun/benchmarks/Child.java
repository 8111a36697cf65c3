package io.tealrun.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs another program. */
final class Child {
  private Child() {}

  /** Runs a class in a JVM of its own, and returns the two figures that it {@link #report}s. */
  static List<Double> java(Path folder, Class<?> main, String... args)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return run(folder, command.toArray(String[]::new)).lines().map(Double::valueOf).toList();
  }

  /** In the child: prints the seconds of its work, then its peak resident bytes. */
  static void report(double seconds) throws IOException {
    System.out.println(seconds);
    System.out.println(
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
            .findFirst()
            .orElseThrow());
  }

  /** Waits for the program to succeed, and returns its standard output. */
  static String run(Path folder, String... command) throws IOException, InterruptedException {
    Path output = folder.resolve("output.log");
    runTo(output, command);
    return Files.readString(output);
  }

  /** Waits for the program to succeed, with its standard output going to a file. */
  static void runTo(Path output, String... command) throws IOException, InterruptedException {
    Path errors = output.resolveSibling("errors.log");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    process.getOutputStream().close();
    if (process.waitFor() != 0) {
      throw new IOException(command[0] + " failed: " + Files.readString(errors));
    }
  }
}
