package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A small file must not expand to more than can be read at once. */
@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelineFileSizeTest {
  private static final String LONG = "x".repeat(500_000);
  private static final String TOO_LONG = "more than 16 million characters";

  @TempDir Path folder;

  private PipelineFile load(String yaml) throws IOException {
    return PipelineFile.load(Files.writeString(folder.resolve("pipeline.yaml"), yaml));
  }

  private static String task(String args) {
    return "tasks:\n- {java: a, args: [" + args + "]}\n";
  }

  static Stream<Arguments> swollenFiles() {
    var doubling = new StringBuilder(task("a") + "params:\n  p0: &p0 [a, a]\n");
    for (int i = 1; i < 100; i++) {
      doubling.append("  p" + i + ": &p" + i + " [*p" + (i - 1) + ", *p" + (i - 1) + "]\n");
    }
    String parameter = "params: {p: " + LONG + "}\n";
    return Stream.of(
        Arguments.of("text", task("&s " + LONG + ", *s".repeat(9000)), TOO_LONG),
        Arguments.of(
            "task",
            "tasks:\n- &t {java: a, args: [" + LONG + "]}\n" + "- *t\n".repeat(9000),
            TOO_LONG),
        Arguments.of(
            "key",
            "params: {p: &k "
                + LONG
                + "}\ntasks:\n"
                + "- {sql: a, params: {? *k : 1}}\n".repeat(9000),
            TOO_LONG),
        Arguments.of("parameter in one value", parameter + task("$p ".repeat(9000)), TOO_LONG),
        Arguments.of("parameter in many", parameter + task("a$p, ".repeat(9000)), TOO_LONG),
        Arguments.of("doubling lists", doubling.toString(), "more than a million values"),
        Arguments.of("list in itself", "tasks: &all [" + "*all, ".repeat(9000) + "]", "must be"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("swollenFiles")
  void isRefusedWithItsLine(String kind, String yaml, String reason) {
    assertThatThrownBy(() -> load(yaml))
        .as(kind)
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageFindingMatch("pipeline\\.yaml:\\d+: ")
        .hasMessageContaining(reason);
  }

  @Test
  void aFileJustWithinTheLimitIsRead() throws IOException {
    String yaml = "tasks:\n- &t {java: a, args: [" + LONG + "]}\n" + "- *t\n".repeat(30);

    assertThat(load(yaml).pipeline().tasks()).hasSize(31);
  }
}
