package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV files that have been joined into one, each with its header. */
class JoinedCsvTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @ValueSource(strings = {"id,kwh", "\"id\",\"kwh\"", "\uFEFFid,kwh", "\uFEFF\"id\",\"kwh\""})
  void aRepeatedHeaderIsNoRow(String header) throws IOException {
    Path file = lake.folder().resolve("a.csv");
    Files.writeString(file, header + "\n1,2.5\n" + header + "\n2,3.5\n");

    assertThatThrownBy(() -> lake.rows("FROM '" + file + "'"))
        .hasMessageContaining("a.csv:3: The row repeats the header");
    assertThat(lake.rows("SELECT sum(kwh) FROM read_csv('" + file + "', ignore_errors = true)"))
        .containsExactly("6.0");
  }
}
