package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/** What one command line did. */
record Invocation(int status, String out, String err) {
  static Invocation of(Map<String, String> environment, String... args) {
    return piped(new byte[0], environment, args);
  }

  static Invocation piped(byte[] input, Map<String, String> environment, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Host(
                () -> new ByteArrayInputStream(input),
                out,
                new PrintStream(err, true, UTF_8),
                environment,
                false),
            args);
    return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  static Map<String, String> environment(Path workspace, String lakehouse) {
    return Map.of("TEALRUN_WORKSPACE", workspace.toString(), "TEALRUN_LAKEHOUSE", lakehouse);
  }

  /** Standard output, of a command that must have succeeded. */
  String result() {
    assertThat(status).as(err).isZero();
    return out;
  }
}
