package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A unique check looks only for a write's own keys, as long as nothing can have repeated others.
 */
class KnownUniqueTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private WriteResult append(String rows, Check check) {
    return lake.con()
        .sql("FROM (VALUES " + rows + ") v(k, v)")
        .write()
        .mode(Mode.APPEND)
        .check(check)
        .saveAsTable("t");
  }

  private WriteResult append(String rows) {
    return append(rows, Check.unique("k"));
  }

  @Test
  void filesOutsideTheNewKeysAreNotOpened() throws IOException {
    append("(1, 'a')");
    Path first =
        lake.tableFolder("t").resolve(lake.actions("t", 0, "add").get(0).path("path").asText());
    append("(2, 'a')");
    Files.write(first, new byte[0]);

    assertThat(append("(3, 'a'), (NULL, 'a'), (NULL, 'a')").committed()).isTrue();
    assertThatThrownBy(() -> append("(2, 'b')")).isInstanceOf(CheckFailedException.class);
    assertThatThrownBy(() -> append("(9, 'a'), (9, 'b')")).isInstanceOf(CheckFailedException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1, 'c')",
        "UPDATE t SET k = 1",
        "INSERT INTO t VALUES (1, 'c'); DELETE FROM t WHERE k = 2; OPTIMIZE t"
      })
  void anotherCommitMayHaveRepeatedAKey(String other) {
    append("(1, 'a'), (2, 'b')");
    lake.con().sql(other);

    assertThatThrownBy(() -> append("(100, 'z')")).isInstanceOf(CheckFailedException.class);
  }

  @Test
  void neitherAWarningNorAnotherKeyProvesAnything() {
    append("(1, 'a'), (1, 'b')", Check.unique("k").onFailure(Check.OnFailure.WARN));
    assertThatThrownBy(() -> append("(100, 'z')")).isInstanceOf(CheckFailedException.class);

    append("(3, 'c')", Check.unique("k", "v"));
    assertThatThrownBy(() -> append("(100, 'z')")).isInstanceOf(CheckFailedException.class);
  }
}
