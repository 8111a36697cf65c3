package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server in a process of its own, on a loopback port that it picks. Closing it ends it. */
final class ServerProcess implements AutoCloseable {
  private static final long START_SECONDS = 120;

  private final Process process;
  private final int port;

  /**
   * Returns once the server is listening.
   *
   * @param listening finds the port, as its first group, in the line that says so
   */
  ServerProcess(ProcessBuilder command, Pattern listening) throws IOException {
    this.process = command.redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    var announced = new CompletableFuture<Integer>();
    var reader = new Thread(() -> readOutput(listening, announced));
    reader.setDaemon(true);
    reader.start();
    this.port = announced.orTimeout(START_SECONDS, TimeUnit.SECONDS).join();
  }

  /** Reads to the end, because a server whose output is full stops serving. */
  private void readOutput(Pattern listening, CompletableFuture<Integer> announced) {
    var output = new StringJoiner("\n", "The server ended before it listened:\n", "");
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Matcher found = listening.matcher(line);
        if (found.find()) {
          announced.complete(Integer.valueOf(found.group(1)));
        } else if (!announced.isDone()) {
          output.add(line);
        }
      }
      announced.completeExceptionally(new EOFException(output.toString()));
    } catch (IOException e) {
      announced.completeExceptionally(e);
    }
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
