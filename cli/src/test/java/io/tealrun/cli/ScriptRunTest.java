package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptRunTest {
  private static final String SCRIPT =
      "DROP TABLE IF EXISTS t;\r\nCREATE TABLE t AS SELECT %s AS n;\r\nSELECT n + 1000 AS more FROM t;";

  @TempDir Path folder;

  @Test
  void aScriptReplacesItsTableFromAFileAndFromAnArgument() throws IOException {
    Map<String, String> environment = Invocation.environment(folder, "lake");
    Path file = Files.writeString(folder.resolve("s.sql"), SCRIPT.formatted("$n"));

    Invocation run = Invocation.of(environment, "run", file.toString(), "--param", "n=41");

    assertThat(run.result() + run.err()).contains("1 row to dbo.t, version 0", "1041");
    assertThat(Invocation.of(environment, "sql", SCRIPT.formatted("42")).result()).contains("1042");
  }
}
