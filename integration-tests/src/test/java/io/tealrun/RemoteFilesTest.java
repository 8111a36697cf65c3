package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL over a remote lakehouse's Files, held against DuckDB's own reading of a local one. */
class RemoteFilesTest {
  @TempDir static Path scratch;
  private static final List<Transfer> transfers = new CopyOnWriteArrayList<>();
  private static TestOneLake lake;
  private static Tealrun local;
  private static Tealrun remote;

  @BeforeAll
  static void start() throws IOException {
    lake = new TestOneLake();
    local = connect(Tealrun.builder().workspace(scratch));
    remote = connect(lake.builder());
    for (String name :
        List.of(
            "top.csv",
            "y=1/a.csv",
            "y=1/b[1].csv",
            "y=1/b1.csv",
            "y=2/a.csv",
            "y=2/deep/er/it's é+%20.csv",
            "y=10/A.txt")) {
      save("in/" + name, "n\n" + name.length() + "\n");
    }
  }

  private static Tealrun connect(TealrunBuilder builder) {
    return builder
        .lakehouse("Sales")
        .sqlFolder("$files_url/sql")
        .cacheFolder(scratch.resolve("cache"))
        .listener(
            new RunListener() {
              @Override
              public void transferred(Transfer transfer) {
                transfers.add(transfer);
              }
            })
        .build();
  }

  @AfterAll
  static void stop() throws IOException {
    local.close();
    remote.close();
    lake.close();
  }

  private static void save(String path, String text) {
    local.files().overwriting().writeString(path, text);
    remote.files().overwriting().writeString(path, text);
  }

  private static List<String> rows(Tealrun con, String query) {
    String sql =
        "SELECT replace(concat_ws(' ', *COLUMNS(*)), '$files_url', '') FROM (" + query + ")";
    return con.sql(sql.replace("$files_url", filesUrl(con))).list(String.class);
  }

  private static String filesUrl(Tealrun con) {
    return (con.equals(local)
            ? scratch.toString()
            : "abfss://Analytics@onelake.dfs.fabric.microsoft.com")
        + "/Sales.Lakehouse/Files";
  }

  @Test
  void aLongListCostsOneRequestForEachFileThatIsNotCached() {
    int count = 300;
    for (int n = 0; n < count; n++) {
      lake.lakehouse.put("Files/many/" + n + ".csv", "n\n1\n".getBytes(UTF_8));
    }
    remote.sql(
        "SET VARIABLE many = (SELECT list(file) FROM glob('" + filesUrl(remote) + "/many/*'))");
    for (int downloads : List.of(count, 0)) {
      lake.server.takeTraffic();
      assertThat(rows(remote, "SELECT count(DISTINCT filename) FROM read_csv(getvariable('many'))"))
          .containsExactly(String.valueOf(count));
      assertThat(lake.server.takeTraffic().requests()).isBetween(downloads, downloads + 5);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*",
        "**",
        "*/",
        "**/",
        "**/*.csv",
        "**/er/*",
        "*/a.csv",
        "y=?/*",
        "y=[!1]/*",
        "y=[0-1]*/*",
        "y=1/b[1].csv",
        "y=1/b[[]1].csv",
        "y=2/**/it''s ??+*",
        "*/deep/**",
        "top.csv",
        "y=1//a.*"
      })
  void wildcardsMatchTheSameFilesAndFetchNothing(String pattern) {
    String query = "FROM glob('$files_url/in/" + pattern + "')";
    transfers.clear();
    assertThat(rows(remote, query)).isNotEmpty().isEqualTo(rows(local, query));
    assertThat(transfers).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT *, filename FROM '$files_url/in/*/*.csv' WHERE y = 1",
        "FROM read_csv('$files_url/in/**/*.csv', filename = 'source', hive_partitioning = false)",
        "FROM read_csv(['$files_url/in/y=2/a.csv', '$files_url/in/y=?/a.csv', '$files_url/in/y=2/a.csv'])",
        "SELECT filename, content FROM read_text('$files_url/in/' || '**')",
        "SELECT count(*) FROM glob(['$files_url/absent/*', '$files_url/absent.csv', '$files_url/in'])"
      })
  void readersGiveTheSameRows(String query) {
    assertThat(rows(remote, query)).isNotEmpty().isEqualTo(rows(local, query));
  }

  @ParameterizedTest
  @ValueSource(strings = {"absent.csv", "in/*.json"})
  void aMissingFileIsNamedByItsUrl(String path) {
    String url = filesUrl(remote) + "/" + path;
    assertThatThrownBy(() -> rows(remote, "FROM read_csv('" + url + "')"))
        .hasMessageContaining("No files found that match the pattern \"" + url + "\"");
  }

  @Test
  void aViewSeesNewAndChangedFilesAndFetchesOnlyThose() {
    save("live/a.csv", "n\n1\n");
    remote.sql("CREATE VIEW live AS SELECT sum(n) FROM '" + filesUrl(remote) + "/live/*.csv'");
    save("live/b.csv", "n\n2\n");
    assertThat(rows(remote, "FROM live")).containsExactly("3");
    save("live/a.csv", "n\n5\n");
    transfers.clear();
    assertThat(rows(remote, "FROM live")).containsExactly("7");
    assertThat(transfers).extracting(Transfer::bytesTotal).containsOnly(4L);
  }

  @Test
  void aPipelineFileFindsItsTasksInFiles() throws IOException {
    save("jobs/one.sql", "SELECT 1 AS n");
    Path yaml =
        Files.writeString(
            scratch.resolve("pipeline.yaml"),
            "sql_folder: $files_url/jobs\ntasks: [{sql: one, mode: append}]");
    TealrunBuilder builder = lake.builder();
    PipelineFile.load(yaml).configure(builder);
    try (Tealrun con = builder.build()) {
      con.run(List.of(Task.sql("one", Mode.APPEND))).orThrow();
      assertThat(rows(con, "FROM one")).containsExactly("1");
    }
  }

  @Test
  void aTaskInFilesLoadsEachFileOnce() {
    save(
        "sql/readings.sql",
        """
        CREATE VIEW IF NOT EXISTS readings(file) AS SELECT 'none';
        SET VARIABLE fresh = (SELECT list(file) FROM glob('$files_url/batch/*.csv')
                              WHERE parse_filename(file) NOT IN (SELECT file FROM readings));
        SELECT * EXCLUDE (filename), parse_filename(filename) AS file
        FROM read_csv(getvariable('fresh'), filename = true)""");
    for (int batch = 0; batch < 2; batch++) {
      for (int n = 20 * batch; n < 20 * (batch + 1); n++) {
        save("batch/" + n + ".csv", "n\n" + n + "\n");
      }
      for (Tealrun con : List.of(local, remote)) {
        con.run(List.of(Task.sql("readings", Mode.APPEND))).orThrow();
      }
    }
    for (Tealrun con : List.of(local, remote)) {
      assertThat(rows(con, "SELECT count(*), count(DISTINCT file), sum(n) FROM readings"))
          .containsExactly("40 40 780");
    }
  }
}
