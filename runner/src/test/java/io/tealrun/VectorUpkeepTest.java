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

/** Upkeep of a table in which one path is added and removed again and again, with other vectors. */
class VectorUpkeepTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void create(String... switches) {
    ResultWriter writer =
        lake.con()
            .sql("SELECT range AS n, range % 2 AS p FROM range(20)")
            .write()
            .mode(Mode.APPEND)
            .partitionBy("p")
            .property("delta.enableDeletionVectors", "true");
    for (String property : switches) {
      writer = writer.property(property, "true");
    }
    writer.saveAsTable("t");
  }

  @Test
  void aVectorFileStaysWhileAnyOfItsVectorsIsNeeded() throws IOException {
    create();
    lake.con().sql("DELETE FROM t WHERE n IN (0, 1); DELETE FROM t WHERE n = 2");
    assertThat(lake.con().vacuum("t", VacuumTest.EVERYTHING).files()).isEmpty();

    lake.con().sql("DELETE FROM t WHERE n = 3");
    assertThat(lake.con().vacuum("t").files()).isEmpty();
    assertThat(lake.con().vacuum("t", VacuumTest.EVERYTHING).files())
        .singleElement()
        .asString()
        .startsWith("deletion_vector_");
    assertThat(lake.rows("SELECT count(*), min(n) FROM t")).containsExactly("16|4");

    assertThat(lake.con().optimize("t").filesRemoved()).isEqualTo(2);
    assertThat(lake.con().vacuum("t", VacuumTest.EVERYTHING).files()).hasSize(4);
    assertThat(named("deletion_vector_")).isEmpty();
    assertThat(
            lake.rows("SELECT count(*), min(n) FROM '" + lake.tableFolder("t") + "/p=*/*.parquet'"))
        .containsExactly("16|4");
  }

  @Test
  void changeFilesAndVectorsStayForTheRetention() throws IOException {
    create("delta.enableChangeDataFeed");
    lake.con().sql("DELETE FROM t WHERE n = 0; DELETE FROM t WHERE n = 2");
    age(8);
    lake.con().sql("DELETE FROM t WHERE n = 4");

    assertThat(lake.con().vacuum("t").files())
        .as("two change files and the first vector")
        .hasSize(3)
        .contains(changeFile(1), changeFile(2));
    assertThat(lake.tableFolder("t").resolve(changeFile(3))).exists();
    assertThat(lake.rows("SELECT count(*) FROM t AT (VERSION => 2)")).containsExactly("18");
  }

  @Test
  void theFilesOfARunningWriteStayAndThoseOfADeadOneGo() throws IOException {
    create();
    List<String> files =
        List.of(
            "_change_data/p=0/cdc-" + UUID.randomUUID() + ".parquet",
            "ab/deletion_vector_" + UUID.randomUUID() + ".bin");
    for (String file : files) {
      Path path = lake.tableFolder("t").resolve(file);
      Files.createDirectories(path.getParent());
      Files.writeString(path, "x");
    }
    assertThat(lake.con().vacuum("t", VacuumTest.EVERYTHING).files()).isEmpty();
    age(2);
    assertThat(lake.con().vacuum("t", VacuumTest.EVERYTHING).files()).isEqualTo(files);
  }

  @Test
  void vectorsUnderAPrefixOrAnAbsolutePathAreRecognized() throws IOException {
    create();
    lake.con().sql("DELETE FROM t WHERE n = 0");
    Path first = named("deletion_vector_").get(0);
    Files.move(
        first, Files.createDirectory(first.resolveSibling("a b%")).resolve(first.getFileName()));
    lake.editCommit(
        "t", 1, text -> text.replace("\"pathOrInlineDv\":\"", "\"pathOrInlineDv\":\"a b%"));
    lake.con().sql("DELETE FROM t WHERE n = 1");
    Path second = named("deletion_vector_").get(1);
    lake.editCommit(
        "t",
        2,
        text ->
            text.replaceFirst(
                "\"u\",\"pathOrInlineDv\":\"[^\"]+",
                "\"p\",\"pathOrInlineDv\":\"" + second.toUri()));
    age(8);

    assertThat(lake.con().vacuum("t").files()).isEmpty();
    lake.con().optimize("t");
    lake.con().vacuum("t", VacuumTest.EVERYTHING);
    assertThat(named("deletion_vector_")).isEmpty();
    assertThat(lake.rows("SELECT min(n) FROM t")).containsExactly("2");
  }

  @Test
  void aVectorThatAVacuumIsAboutToDeleteIsNotBroughtBack() throws IOException {
    create();
    lake.con().sql("DELETE FROM t WHERE n = 0");
    Path vector = named("deletion_vector_").get(0);
    byte[] content = Files.readAllBytes(vector);
    lake.con().sql("DELETE FROM t WHERE n = 2");
    lake.con().vacuum("t", VacuumTest.EVERYTHING);
    Files.write(vector, content); // As if the vacuum had not reached it yet.

    assertThatThrownBy(() -> lake.con().restore("t", 1)).hasMessageContaining("vacuum");
    lake.con().restore("t", 0);
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("20");
  }

  @Test
  void restoresAndCheckpointsKeepEachVersionsVectors() {
    create(
        "delta.enableChangeDataFeed",
        "delta.checkpoint.writeStatsAsStruct",
        "delta.enableRowTracking");
    for (int n = 0; n < 4; n++) {
      lake.con().sql("DELETE FROM t WHERE n = ?", n);
    }
    for (int version : List.of(1, 4, 0, 2, 3, 2)) {
      lake.con().restore("t", version);
      assertThat(lake.rows("SELECT min(n), count(*) FROM t"))
          .containsExactly(version + "|" + (20 - version));
    }

    String checkpoint = "'" + lake.tableFolder("t") + "/_delta_log/*10.checkpoint.parquet'";
    assertThat(
            lake.rows(
                "SELECT add.deletionVector.cardinality, add.stats_parsed.numRecords, add.stats_parsed.tightBounds, add.baseRowId % 10 FROM "
                    + checkpoint
                    + " WHERE add IS NOT NULL"))
        .containsExactly("1|10|false|0", "1|10|false|0");
    assertThat(
            lake.rows(
                "SELECT remove.deletionVector.cardinality FROM "
                    + checkpoint
                    + " WHERE remove IS NOT NULL ORDER BY 1"))
        .containsExactly("2", "2", "NULL", "NULL");
    assertThat(lake.connect(options -> options).sql("SELECT min(n) FROM t").list(Long.class))
        .containsExactly(2L);
  }

  @Test
  void updatesAreFollowedByACompactionThatChangesNoRowOrId() {
    create("delta.enableChangeDataFeed", "delta.enableRowTracking");
    String before =
        lake.actions("t", 0, "add").stream()
            .filter(add -> add.get("path").asText().startsWith("p=0"))
            .findFirst()
            .orElseThrow()
            .get("baseRowId")
            .asText();
    Tealrun con = lake.connect(options -> options.compactAfter(2));
    for (int n = 0; n <= 4; n += 2) {
      con.sql("UPDATE t SET n = n + 100 WHERE n = ?", n);
    }

    assertThat(con.history("t", 1).get(0).operation()).contains("OPTIMIZE");
    assertThat(lake.actions("t", 4, "cdc")).isEmpty();
    String file = lake.actions("t", 4, "add").get(0).get("path").asText();
    assertThat(
            lake.rows(
                "SELECT n, id - %s, version FROM read_parquet('%s', hive_partitioning = false) v(n, id, version) ORDER BY n"
                    .formatted(before, lake.tableFolder("t").resolve(file))))
        .containsExactly("100|0|1", "102|1|2", "104|2|3");
    assertThat(lake.rows("SELECT count(*), sum(n) FROM t")).containsExactly("20|490");
  }

  private String changeFile(int version) {
    return lake.actions("t", version, "cdc").get(0).get("path").asText();
  }

  private List<Path> named(String prefix) throws IOException {
    return lake.contents("t").stream()
        .filter(path -> path.getFileName().toString().startsWith(prefix))
        .toList();
  }

  private void age(int days) throws IOException {
    for (Path path : lake.contents("t")) {
      Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
    }
  }
}
