package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.TokenCredential;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings of a command.
 *
 * @param out where results go
 * @param err where progress and errors go
 * @param terminal whether {@code err} is a terminal that can redraw a line
 * @param credential gives the tokens of the program that hosts this one
 */
record Host(
    StandardInput input,
    OutputStream out,
    PrintStream err,
    Map<String, String> environment,
    boolean terminal,
    Optional<TokenCredential> credential) {
  Host(
      StandardInput input,
      OutputStream out,
      PrintStream err,
      Map<String, String> environment,
      boolean terminal) {
    this(input, out, err, environment, terminal, Optional.empty());
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  void printResult(String text) throws IOException {
    out.write((text.stripTrailing() + "\n").getBytes(UTF_8));
    out.flush();
  }

  void warn(@Nullable String text) {
    err.println(Text.warning(String.valueOf(text)));
  }

  void error(@Nullable String text) {
    err.println("error: " + Text.printable(String.valueOf(text)));
  }
}
