package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One connection uses tables whose file lists, taken together, are larger than its heap. */
@Tag("stress")
class LongLivedConnectionTest {
  private static final int TABLES = 30;
  private static final int FILES = 40;
  private static final int BYTES_OF_STATISTICS = 100_000;

  @TempDir Path folder;

  /** Reads and adds to each table in turn, twice over, and prints what it read. */
  public static void main(String[] args) {
    try (Tealrun con = connect(Path.of(args[0]))) {
      for (int round = 0; round < 2; round++) {
        for (int table = 0; table < TABLES; table++) {
          System.out.println(
              con.sql("SELECT sum(n) FROM t" + table + " WHERE n >= 0").value(Long.class));
          con.sql("INSERT INTO t" + table + " VALUES (1000)");
        }
      }
    }
  }

  private static Tealrun connect(Path folder) {
    return Tealrun.builder().workspace(folder).lakehouse("test").neverCompact().build();
  }

  /** Adds files with long statistics, by which the query skips them. */
  private void inflateLog(int table) throws IOException {
    Path commit =
        folder.resolve(
            "test.Lakehouse/Tables/dbo/t" + table + "/_delta_log/00000000000000000000.json");
    String statistics =
        "{'numRecords':1,'minValues':{'n':-1},'maxValues':{'n':-1},'nullCount':{'n':0},'note':'%s'}"
            .formatted("x".repeat(BYTES_OF_STATISTICS))
            .replace("'", "\\\"");
    try (Writer log = Files.newBufferedWriter(commit, StandardOpenOption.APPEND)) {
      for (int file = 0; file < FILES; file++) {
        log.write(
            "{'add':{'path':'%s.parquet','size':1,'modificationTime':4000000000000,'dataChange':true,'partitionValues':{},'stats':'%s'}}\n"
                .formatted(file, statistics)
                .replace('\'', '"'));
      }
    }
  }

  @Test
  void forgetsSnapshotsAndStillReadsTheRightRows() throws Exception {
    try (Tealrun con = connect(folder)) {
      for (int table = 0; table < TABLES; table++) {
        con.sql("CREATE TABLE t" + table + " AS SELECT " + table + " AS n");
        inflateLog(table);
      }
    }
    List<String> expected = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      for (int table = 0; table < TABLES; table++) {
        expected.add(String.valueOf(table + 1000 * round));
      }
    }

    try (var child =
        ChildJvm.start(
            folder,
            Map.of("JAVA_TOOL_OPTIONS", "-Xmx80m"),
            LongLivedConnectionTest.class,
            folder.toString())) {
      assertThat(child.awaitSuccess()).isEqualTo(expected);
    }
  }
}
