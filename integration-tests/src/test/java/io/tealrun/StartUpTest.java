package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading classes is most of what a short run costs. */
class StartUpTest {
  @TempDir Path folder;

  public static void main(String[] args) {
    try (Tealrun con = Tealrun.builder().workspace(Path.of(args[0])).lakehouse("test").build()) {
      con.sql("CREATE TABLE t AS SELECT 1 AS n; INSERT INTO t SELECT n + 1 FROM t");
      System.out.println(con.sql("SELECT sum(n) FROM t").value(Long.class));
    }
  }

  @Test
  void aLocalRunLoadsNoLibraryForRetriesCachesOrHttp() throws Exception {
    Path classes = folder.resolve("classes.log");
    Map<String, String> logging = Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + classes);

    try (var child = ChildJvm.start(folder, logging, StartUpTest.class, folder.toString())) {
      assertThat(child.awaitSuccess()).containsExactly("3");
    }

    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("org.duckdb."))
        .noneMatch(
            line -> line.matches(".* (dev\\.failsafe|com\\.github\\.benmanes|okhttp3)\\..*"));
  }
}
