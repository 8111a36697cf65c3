package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.storage.TemporaryFiles;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExportTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void everyFormatReadsBackWithAndWithoutPartitions() {
    for (String extension : List.of("parquet", "csv", "json", "jsonl")) {
      ExportTask task =
          export("one." + extension, "SELECT range AS n, 'a/' || range AS k FROM range(2)");
      TaskResult result = lake.run(task).orThrow().tasks().get(0);
      assertThat(result.rowsWritten()).isEqualTo(2);
      assertThat(result.bytesWritten()).isEqualTo(out("one." + extension).toFile().length());
      assertThat(lake.rows("FROM '" + out("one." + extension) + "'"))
          .containsExactly("0|a/0", "1|a/1");

      lake.run(export("many." + extension, task.query().orElseThrow()).partitionBy("K")).orThrow();
      assertThat(
              lake.rows("FROM '" + out("many." + extension) + "/*/*." + extension + "' ORDER BY n"))
          .containsExactly("0|a/0", "1|a/1");
    }
  }

  @Test
  void aRepeatRemovesStalePartitionsAndNothingElse() throws IOException {
    lake.run(partitions("1, 2, 3")).orThrow();
    Files.writeString(out("p/k=2/notes.txt"), "mine");
    lake.run(partitions("1, 4")).orThrow();
    assertThat(contents("p"))
        .containsExactly("k=1", "k=1/data_0.csv", "k=2", "k=2/notes.txt", "k=4", "k=4/data_0.csv");
  }

  @Test
  void aForeignOrEditedFileInTheWayChangesNothing() throws IOException {
    lake.run(partitions("1")).orThrow();
    Files.writeString(Files.createDirectory(out("p/k=2")).resolve("data_0.csv"), "mine");
    assertFails(partitions("2, 3"), "is in the way");
    Files.writeString(out("p/k=1/data_0.csv"), "edited");
    assertFails(partitions("3"), "is in the way");
    assertThat(contents("p")).containsExactly("k=1", "k=1/data_0.csv", "k=2", "k=2/data_0.csv");
    assertThat(out("p/k=2/data_0.csv")).hasContent("mine");
    assertThat(out("p/k=1/data_0.csv")).hasContent("edited");
  }

  @Test
  void aFailedQueryOrCheckLeavesTheEarlierOutput() {
    lake.run(export("a.csv", "SELECT 1 AS n")).orThrow();
    assertFails(export("a.csv", "SELECT error('broken') AS n"), "broken");
    ExportTask twice = export("a.csv", "SELECT 2 AS n FROM range(2)");
    assertFails(twice.check(Check.unique("n")), "Check unique");
    assertFails(twice.check(Check.minRows(3)), "Nothing was exported");
    assertFails(twice.check(Check.sql("FROM $result WHERE n = $bad")).param("bad", 2), "2 rows");
    assertThat(out("a.csv")).hasContent("n\n1");
  }

  @Test
  void aRepeatHealsPublishingThatWasCutShort() throws IOException {
    lake.run(partitions("1, 2")).orThrow();
    Path manifest = out(".tealrun/p.export");
    String before = Files.readString(manifest);
    byte[] staleFile = Files.readAllBytes(out("p/k=2/data_0.csv"));
    lake.run(partitions("1, 3, 4")).orThrow();
    // As a kill leaves it: both exports listed, one new file missing, and the stale one still
    // there.
    Files.writeString(manifest, before + Files.readString(manifest));
    Files.delete(out("p/k=4/data_0.csv"));
    Files.write(Files.createDirectory(out("p/k=2")).resolve("data_0.csv"), staleFile);

    lake.run(partitions("5")).orThrow();
    assertThat(contents("p")).containsExactly("k=5", "k=5/data_0.csv");
  }

  @Test
  void aManifestCannotLeadOutOfTheDestination() throws IOException {
    lake.run(partitions("1")).orThrow();
    Path manifest = out(".tealrun/p.export");
    Files.copy(out("p/k=1/data_0.csv"), out("other.csv"));
    Files.writeString(
        manifest, Files.readString(manifest).replace("k=1/data_0.csv", "../other.csv"));
    assertFails(partitions("2"), "lists a file outside");
    assertThat(out("other.csv")).exists();
  }

  @Test
  void noRowsGiveAValidOutput() {
    lake.run(partitions("1")).orThrow();
    String none = "SELECT 1 AS n, 1 AS k WHERE false";
    Stream.of(export("p", none).partitionBy("k"), export("a.csv", none), export("a.json", none))
        .forEach(task -> lake.run(task).orThrow());
    assertThat(lake.rows("SELECT count(n), count(k) FROM read_parquet('" + out("p") + "/**')"))
        .containsExactly("0|0");
    assertThat(out("a.csv")).hasContent("n,k");
    assertThat(out("a.json")).content().isEqualToIgnoringWhitespace("[]");
  }

  @Test
  void valuesStayExact() {
    String query =
        "SELECT 9007199254740993::HUGEINT AS h, [{a: h, b: [h]}, NULL] AS l, MAP {h: h} AS m,"
            + " 12345678901234567890.123456789 AS d, TIMESTAMPTZ '2024-01-01 10:00:00.123456+02' AS t, TIMETZ '10:00:00+02' AS z";
    lake.run(export("a.parquet", query)).orThrow();
    assertThat(lake.rows("FROM '" + out("a.parquet") + "'")).isEqualTo(lake.rows(query));
    assertFails(
        export("a.parquet", "SELECT repeat('1', 39)::HUGEINT AS h"), "Column h has a value");
    assertFails(export("a.parquet", "SELECT INTERVAL 1 MICROSECOND AS i"), "Column i has a value");

    lake.run(
            export(
                "a.jsonl",
                "SELECT 12345678901234567890.123456789 AS d, ['nan'::DOUBLE, 0.1, NULL] AS f"))
        .orThrow();
    assertThat(out("a.jsonl"))
        .hasContent("{\"d\":12345678901234567890.123456789,\"f\":[\"nan\",0.1,null]}");
  }

  @Test
  void csvTextIsSafeForSpreadsheetsUnlessVerbatim() {
    ExportTask task =
        export(
            "a.csv", "SELECT '=1+1' AS \"@a\", '-1.5' AS b, -2 AS c, '' AS d, NULL::VARCHAR AS e");
    lake.run(task).orThrow();
    assertThat(out("a.csv")).hasContent("\"'@a\",\"b\",c,\"d\",\"e\"\n\"'=1+1\",\"-1.5\",-2,\"\",");
    lake.run(task.verbatim()).orThrow();
    assertThat(out("a.csv")).hasContent("\"@a\",\"b\",c,\"d\",\"e\"\n\"=1+1\",\"-1.5\",-2,\"\",");
  }

  @Test
  void tablesAndReadOnlyConnectionsAreRefused() throws IOException {
    assertThatThrownBy(
            () -> lake.run(Task.export("e", "$tables_url/dbo/t/a.csv").query("SELECT 1 AS n")))
        .hasMessageContaining("for Delta tables");
    Files.createDirectories(out("t/_delta_log"));
    assertFails(export("t/deep/a.csv", "SELECT 1 AS n"), "is a Delta table");
    assertThatThrownBy(
            () -> lake.connect(TealrunBuilder::readOnly).run(List.of(partitions("1"))).orThrow())
        .hasMessageContaining("read-only");
    assertThat(out("p")).doesNotExist();
  }

  @Test
  void destinationsTakeParameters() {
    ExportTask task = Task.export("e", "$files_url/out/$day/a.csv").query("SELECT 1 AS n");
    assertThatThrownBy(() -> lake.run(task)).hasMessageContaining("$day");
    lake.run(task.param("day", LocalDate.of(2024, 3, 1))).orThrow();
    assertThat(out("2024-03-01/a.csv")).hasContent("n\n1");
  }

  @Test
  void thePlanChecksItAndOrdersItsReaders() {
    SqlTask source = lake.task("t", Mode.OVERWRITE, "SELECT 1 AS n");
    SqlTask reader = lake.task("u", Mode.OVERWRITE, "FROM '$files_url/out/a.csv'");
    Plan plan = lake.con().plan(Pipeline.of(List.of(source, export("a.csv", "FROM t"), reader)));
    assertThat(plan.tasks()).extracting(PlannedTask::stage).containsExactly(0, 1, 2);
    assertThat(plan.tasks().get(1).reads()).containsExactly("dbo.t");
    assertThat(plan.tasks().get(1).findings()).isEmpty();
    assertThat(plan.tasks().get(2).findings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.UNCHECKED);
    assertThat(out("a.csv")).doesNotExist();

    Plan wrong =
        lake.con().plan(Pipeline.of(List.of(source, export("p", "FROM t").partitionBy("m"))));
    assertThat(wrong.tasks().get(1).findings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.ERROR);
  }

  @ParameterizedTest
  @EnumSource
  void exportsThatRunAtOnceLeaveTheFilesOfOne(Publish publish) throws IOException {
    List<String> keys = List.of("1, 2, 3, 4", "3, 4, 5, 6", "5, 6, 7, 8");
    var start = new CyclicBarrier(keys.size());
    for (int round = 0; round < 3; round++) {
      Parallel.forEach(
          keys,
          own -> {
            Task gate =
                Task.java(
                    "gate",
                    task -> {
                      start.await();
                      return Outcome.success();
                    });
            lake.connect(builder -> builder)
                .run(Pipeline.of(List.of(gate, partitions(own))).publish(publish))
                .orThrow();
          });

      assertThat(
              contents("p").stream()
                  .filter(path -> path.endsWith(".csv"))
                  .map(path -> path.substring(2, 3))
                  .collect(joining(", ")))
          .isIn(keys);
    }
  }

  @Test
  void anExportThatTakesOverALockLeavesItsHolderNothingToPublish() throws IOException {
    lake.run(partitions("1")).orThrow();
    Files.writeString(out("p/k=1/" + TemporaryFiles.newName("data_1.csv")), "on its way");
    Files.writeString(out(".tealrun/" + TemporaryFiles.newName("p.export")), "on its way");
    Files.setLastModifiedTime(
        Files.writeString(out(".tealrun/p.0.lock"), "stalled"), FileTime.fromMillis(0));

    lake.run(partitions("1")).orThrow();

    assertThat(contents("p")).containsExactly("k=1", "k=1/data_0.csv");
    assertThat(contents(".tealrun")).containsExactly("p.export");
  }

  @Test
  void takingOverTheLockOfASingleFileSparesItsNeighboursInProgress() throws IOException {
    lake.run(export("an.csv", "SELECT 1 AS x")).orThrow();
    Path stalled = Files.writeString(out(TemporaryFiles.newName("an.csv")), "on its way");
    Path lock = Files.writeString(out(".tealrun/an.csv.0.lock"), "stalled");
    Files.setLastModifiedTime(lock, FileTime.fromMillis(0));
    // This name has the same hash code.
    Path neighbour = Files.writeString(out(TemporaryFiles.newName("c0.csv")), "on its way");
    // A neighbour that cannot be examined must not matter.
    Files.createSymbolicLink(out("loop"), Path.of("loop"));

    lake.run(export("an.csv", "SELECT 2 AS x")).orThrow();

    assertThat(stalled).doesNotExist();
    assertThat(neighbour).exists();
    assertThat(out("an.csv")).hasContent("x\n2");
  }

  private static ExportTask export(String name, String query) {
    return Task.export("e", "Files/out/" + name).query(query);
  }

  private static ExportTask partitions(String keys) {
    return export("p", "SELECT unnest([" + keys + "]) AS k, 'x' AS v")
        .format(ExportFormat.CSV)
        .partitionBy("k");
  }

  private void assertFails(Task task, String message) {
    assertThatThrownBy(() -> lake.run(task).orThrow()).hasMessageContaining(message);
  }

  private Path out(String path) {
    return lake.folder().resolve("test.Lakehouse/Files/out/" + path);
  }

  private List<String> contents(String folder) throws IOException {
    try (Stream<Path> tree = Files.walk(out(folder))) {
      return tree.skip(1)
          .map(path -> out(folder).relativize(path).toString().replace('\\', '/'))
          .sorted()
          .toList();
    }
  }
}
