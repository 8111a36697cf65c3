package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VacuumTest {
  static final VacuumOptions EVERYTHING =
      VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention();

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aFileStaysWhileAVersionThatWasCurrentWithinTheRetentionNeedsIt() throws IOException {
    lake.overwrite("t", "SELECT 0 AS n");
    lake.overwrite("t", "SELECT 1 AS n");
    ageEverything(8);
    lake.overwrite("t", "SELECT 2 AS n");
    List<Path> before = lake.contents("t");

    assertThat(lake.con().vacuum("t", VacuumOptions.defaults().dryRun()).files())
        .containsExactly(added(0));
    assertThat(lake.contents("t")).isEqualTo(before);
    assertThat(lake.con().vacuum("t").files()).containsExactly(added(0));
    assertThat(path(added(0))).doesNotExist();
    assertThat(rowsAt(1)).containsExactly("1");
    assertThatThrownBy(
            () -> lake.con().vacuum("t", VacuumOptions.defaults().retain(Duration.ofDays(6))))
        .hasMessageContaining("168 hours");
  }

  @Test
  void theTablesOwnRetentionCounts() throws IOException {
    overwrite(0, "delta.deletedFileRetentionDuration", "interval 20 days");
    lake.overwrite("t", "SELECT 1 AS n");

    ageEverything(19);
    assertThat(lake.con().vacuum("t").files()).isEmpty();
    ageEverything(21);
    assertThat(lake.con().vacuum("t").files()).containsExactly(added(0));
  }

  @Test
  void aKilledRunsFilesGoAndThoseOfALongWriteStay() throws IOException {
    lake.overwrite("t", "SELECT 1 AS n");
    UUID killed = UUID.randomUUID();
    UUID slow = UUID.randomUUID();
    List<String> left =
        List.of(
            "_staging-" + killed + "/k=1/data_0.parquet",
            "p=1/part-00000-" + killed + ".snappy.parquet",
            "_delta_log/." + UUID.randomUUID() + ".tmp");
    for (String file : left) {
      create(file);
    }
    create("part-00000-" + slow + ".snappy.parquet");
    ageEverything(2);
    create("_staging-" + slow + "/data_0.parquet");
    create("another-engines.parquet");
    create("_delta_log/." + UUID.randomUUID() + ".tmp");

    assertThat(lake.con().vacuum("t").files()).isEmpty();
    assertThat(lake.con().vacuum("t", EVERYTHING).files())
        .containsExactlyInAnyOrderElementsOf(left);
    assertThat(path("_staging-" + killed)).doesNotExist();
    assertThat(path("p=1")).doesNotExist();
  }

  @Test
  void whatIsNotTheTablesOwnDataStays() throws IOException {
    lake.overwrite("t", "SELECT 1 AS n");
    for (String file :
        List.of(
            "_other/c.parquet",
            "ab/deletion_vector_1.bin",
            ".hidden/a.parquet",
            "notes.txt",
            "nested/_delta_log/00000000000000000000.json",
            "nested/a.parquet",
            "../outside/a.parquet")) {
      create(file);
    }
    Files.createSymbolicLink(path("link"), path("../outside"));
    Files.createSymbolicLink(path("link.parquet"), path("../outside/a.parquet"));
    ageEverything(40);
    Files.setLastModifiedTime(path("../outside/a.parquet"), FileTime.fromMillis(0));
    List<Path> before = lake.contents("t");

    assertThat(lake.con().vacuum("t", EVERYTHING).files()).isEmpty();
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void liveFilesAreRecognizedHoweverTheLogSpellsThem() throws Exception {
    var table = new ForeignTable(lake, ForeignTable.field("n", "integer"));
    table.write("a b+%é.parquet", "SELECT 1 n").put("path", "a%20b+%25%C3%A9.parquet");
    table.write("b.parquet", "SELECT 2 n").put("path", path("b.parquet").toUri().toString());
    table.write("c.parquet", "SELECT 3 n").put("path", "./c.parquet");
    table.write("d.parquet", "SELECT 4 n").put("path", "alias.parquet");
    Files.createSymbolicLink(path("alias.parquet"), path("d.parquet"));
    table.commit();
    create("stray.parquet");
    ageEverything(8);

    assertThat(lake.con().vacuum("t").files()).containsExactly("stray.parquet");
    assertThat(lake.rows("SELECT sum(n) FROM t")).containsExactly("10");
  }

  @Test
  void aTableWithAnUnknownWriterFeatureIsRefused() throws Exception {
    new ForeignTable(lake, ForeignTable.field("n", "integer")).commit();
    lake.editCommit(
        "t", 0, text -> text.replace("\"writerFeatures\":[", "\"writerFeatures\":[\"future\","));

    assertThatThrownBy(() -> lake.con().vacuum("t")).hasMessageContaining("future");
  }

  @Test
  void theLogIsCleanedUpToTheCheckpointThatRetainedVersionsStartFrom() throws IOException {
    for (int n = 0; n <= 4; n++) {
      overwrite(n, "delta.checkpointInterval", "3");
    }
    ageEverything(31);
    lake.overwrite("t", "SELECT 5 AS n");
    lake.overwrite("t", "SELECT 6 AS n");

    lake.con().vacuum("t");

    assertThat(lake.con().history("t"))
        .extracting(HistoryEntry::version)
        .containsExactly(7L, 6L, 5L, 4L, 3L);
    for (int n = 4; n <= 6; n++) {
      assertThat(rowsAt(n)).containsExactly(String.valueOf(n));
    }
  }

  @Test
  void tombstonesCountWhereTheLogIsShorterThanTheRetention() throws IOException {
    overwrite(0, "delta.checkpointInterval", "2");
    ageEverything(8);
    lake.overwrite("t", "SELECT 1 AS n");
    lake.overwrite("t", "SELECT 2 AS n");
    Files.delete(lake.commitFile("t", 0));
    Files.delete(lake.commitFile("t", 1));

    assertThat(lake.con().vacuum("t").files()).isEmpty();
  }

  @Test
  void onlyTheSidecarsOfRetainedCheckpointsStay() throws Exception {
    new ForeignTable(lake, ForeignTable.field("n", "integer")).commit();
    lake.editCommit("t", 0, text -> text.replace("timestampNtz", "v2Checkpoint"));
    Files.writeString(lake.commitFile("t", 1), "{\"commitInfo\":{}}\n");
    Files.createDirectories(path("_delta_log/_sidecars"));
    new ForeignTable(lake)
        .write(
            "_delta_log/_sidecars/used.parquet",
            "SELECT NULL::STRUCT(path VARCHAR) AS add LIMIT 0");
    create("_delta_log/_sidecars/unused.parquet");
    Files.writeString(
        path("_delta_log/00000000000000000001.checkpoint." + UUID.randomUUID() + ".json"),
        Files.readString(lake.commitFile("t", 0))
            + """
        {"checkpointMetadata":{"version":1}}
        {"sidecar":{"path":"used.parquet","sizeInBytes":%d,"modificationTime":0}}
        """
                .formatted(Files.size(path("_delta_log/_sidecars/used.parquet"))));
    ageEverything(31);

    assertThat(lake.con().vacuum("t").files())
        .containsExactly(
            "_delta_log/00000000000000000000.json", "_delta_log/_sidecars/unused.parquet");
    assertThat(rowsAt(1)).isEmpty();
  }

  private void overwrite(int n, String property, String value) {
    lake.con()
        .sql("SELECT " + n + " AS n")
        .write()
        .mode(Mode.OVERWRITE)
        .property(property, value)
        .saveAsTable("t");
  }

  private List<String> rowsAt(int version) {
    return lake.connect(options -> options)
        .sql("SELECT n::VARCHAR FROM t AT (VERSION => " + version + ")")
        .list(String.class);
  }

  private String added(int version) {
    return lake.actions("t", version, "add").get(0).get("path").asText();
  }

  private Path path(String relative) {
    return lake.tableFolder("t").resolve(relative);
  }

  private void create(String file) throws IOException {
    Files.createDirectories(path(file).normalize().getParent());
    Files.writeString(path(file), "x");
  }

  private void ageEverything(int days) throws IOException {
    for (Path path : lake.contents("t")) {
      Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
    }
  }
}
