package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files {@code new_files} gives a task, and how that fits the rest of a pipeline. */
class NewFilesTest {
  private static final String READ = "FROM read_csv($new_files)";

  @RegisterExtension final TestLake lake = new TestLake();

  private Path save(String path, String... rows) throws IOException {
    Path file = lake.folder().resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "id,v\n" + String.join("\n", rows) + "\n");
  }

  private SqlTask load(String name, Mode mode, String pattern) {
    return Task.sql(name, mode).query(READ).newFiles(lake.folder() + "/" + pattern);
  }

  private SqlTask append() {
    return load("t", Mode.APPEND, "in/*.csv");
  }

  private SqlTask from(String folder) {
    return append().newFiles("$dir/*.csv").param("dir", lake.folder() + "/" + folder);
  }

  private TaskResult run(Task task) {
    return lake.run(task).orThrow().tasks().get(0);
  }

  private List<String> rows() {
    return lake.rows("FROM t ORDER BY ALL");
  }

  private Pipeline pipeline(String path, String yaml) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve(path), yaml)).pipeline();
  }

  @Test
  void eachFileIsLoadedOnceAndAQuietRunGoesOn() throws IOException {
    Pipeline pipeline =
        pipeline(
            "p.yaml",
            """
            tasks:
              - sql: raw_orders
                table: t
                query: FROM read_csv($new_files)
                new_files: $files_url/landing/*.csv
                mode: append
              - {sql: after, query: SELECT 1 AS n, mode: append}
            """);
    TaskResult first = lake.con().run(pipeline).orThrow().tasks().get(0);
    assertThat(first.reason().orElseThrow()).startsWith("no file matches");
    assertThat(first.version()).isEmpty();

    save("test.Lakehouse/Files/landing/a.csv", "1,a");
    lake.con().run(pipeline).orThrow();
    save("test.Lakehouse/Files/landing/b.csv", "2,b");
    lake.con().run(pipeline, RunOptions.DEFAULTS.changedOnly()).orThrow();

    assertThat(lake.con().run(pipeline).tasks())
        .map(TaskResult::status)
        .containsExactly(Status.SKIPPED, Status.SUCCEEDED);
    assertThat(rows()).containsExactly("1|a", "2|b");
    assertThat(lake.con().history("t")).hasSize(2);
  }

  @Test
  void aFileThatIsTouchedOrMovedIsNotNew() throws IOException {
    Path file = save("in/a.csv", "1,a");
    run(from("in"));
    Files.setLastModifiedTime(file, FileTime.fromMillis(1));
    assertThat(run(from("in")).status()).isEqualTo(Status.SKIPPED);

    Files.move(lake.folder().resolve("in"), lake.folder().resolve("mnt"));
    save("mnt/b.csv", "1,a");
    run(from("mnt"));
    Files.move(lake.folder().resolve("mnt"), lake.folder().resolve("in"));

    assertThat(run(from("in")).status()).isEqualTo(Status.SKIPPED);
    assertThat(rows()).containsExactly("1|a", "1|a");
  }

  @Test
  void filesWithOneNameAndContentInFoldersThatThePatternNamesAreAllLoaded() throws IOException {
    for (String folder : List.of("in_north", "in_south", "in/2024", "in/2025")) {
      save(folder + "/s.csv", "1,a");
    }
    String yaml =
        "tasks: [{sql: t, mode: append, query: "
            + READ
            + ", new_files: %s/*.csv, params: {region: %s}}]";
    for (String region : List.of("north", "south")) {
      lake.con().run(pipeline("p.yaml", yaml.formatted("in_$region", region))).orThrow();
    }
    run(load("t", Mode.APPEND, "in/2024/*.csv"));
    run(load("t", Mode.APPEND, "in/2025/*.csv"));

    assertThat(rows()).hasSize(4);
  }

  @Test
  void aFileThatMayBeACopyIsRefusedWhileTheEarlierFolderIsThere() throws IOException {
    Path north = save("north/s.csv", "1,a");
    save("south/s.csv", "1,a");
    run(from("north"));

    assertThatThrownBy(() -> run(from("south"))).hasMessageContaining("a copy or another file");
    Files.delete(north);
    assertThatThrownBy(() -> run(from("south"))).hasMessageContaining("a copy or another file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"in/done/a.csv", "in/b.csv", "other/a.csv"})
  void aFileThatSeemsRenamedIsRefusedUntilItIsTouched(String path) throws IOException {
    Path before = save("in/a.csv", "1,a");
    run(append());
    Path after = lake.folder().resolve(path);
    Files.createDirectories(after.getParent());
    Files.move(before, after);
    Task elsewhere = load("t__renamed", Mode.APPEND, "[io]*/**/*.csv");

    assertThatThrownBy(() -> run(elsewhere))
        .hasMessageContainingAll(after.toString(), before.toString(), "moved or renamed");
    assertThat(rows()).hasSize(1);

    Files.setLastModifiedTime(after, FileTime.fromMillis(1));
    assertThat(run(elsewhere).rowsWritten()).isOne();
  }

  @Test
  void aFileIsKnownThroughANewPatternAMoveAndALink() throws IOException {
    save("in/x/a.csv", "1,a");
    run(from("in/x"));
    run(from("in").newFiles("$dir/*/*.csv"));
    Path moved = Files.move(lake.folder().resolve("in"), lake.folder().resolve("in2"));
    run(from("in2").newFiles("$dir/*/*.csv"));
    Files.createSymbolicLink(lake.folder().resolve("link"), moved);
    run(load("t__linked", Mode.APPEND, "link/x/a*.csv"));

    assertThat(rows()).containsExactly("1|a");
  }

  @Test
  void aLakehouseThatIsMovedKnowsItsFilesUnderAnyTaskAndPattern() throws IOException {
    save("test.Lakehouse/Files/in/2024/a.csv", "1,a");
    run(append().newFiles("$files_url/in/2024/*.csv"));
    Path moved = Files.createDirectory(lake.folder().resolve("moved[1]"));
    Files.move(lake.folder().resolve("test.Lakehouse"), moved.resolve("test.Lakehouse"));
    save("moved[1]/test.Lakehouse/Files/in/2025/a.csv", "2,b");

    Tealrun there = lake.connect(builder -> builder.workspace(moved));
    there
        .run(List.of(load("t__renamed", Mode.APPEND, "").newFiles("$files_url/in/**/*.csv")))
        .orThrow();

    assertThat(there.sql("SELECT v FROM t ORDER BY v").list(String.class))
        .containsExactly("a", "b");
  }

  @Test
  void aChangedFileFailsAnAppendWhereverItsFolderIs() throws IOException {
    Path file = save("in/a.csv", "1,a");
    run(from("in"));
    Files.setLastModifiedTime(save("in/a.csv", "1,b"), FileTime.fromMillis(1));
    save("copy/a.csv", "1,a", "2,b");

    assertThatThrownBy(() -> run(append())).hasMessageContainingAll(file + " has changed", "merge");
    assertThatThrownBy(() -> run(from("copy")))
        .hasMessageContainingAll("has changed", "from " + file);
    assertThat(rows()).containsExactly("1|a");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void anEditThatKeepsSizeAndTimeIsSeenAndACopyIsNotLoadedAgain() throws IOException {
    Path file = save("in/a.csv", "1,a");
    FileTime time = Files.getLastModifiedTime(file);
    Task merge = load("t", Mode.MERGE, "in/*.csv").key("id");
    run(merge);

    Files.setLastModifiedTime(save("in/a.csv", "1,b"), time);
    assertThatThrownBy(() -> run(append())).hasMessageContaining(file + " has changed");
    run(merge);
    assertThat(rows()).containsExactly("1|b");

    Path copy =
        Files.copy(file, lake.folder().resolve("a.csv"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
    assertThat(run(merge).status()).isEqualTo(Status.SKIPPED);
  }

  @Test
  void aTaskThatGainsNewFilesDoesNotAppendItsEarlierRowsAgain() throws IOException {
    Path file = save("in/a.csv", "1,a");
    run(Task.sql("t", Mode.OVERWRITE).query("FROM '" + file + "'"));
    assertThatThrownBy(() -> run(append()))
        .hasMessageContainingAll("without new_files", "TRUNCATE");
    Task inLoop = load("t", Mode.APPEND, "$folder/*.csv").forEach("folder", List.of("in"));
    assertThatThrownBy(() -> run(inLoop)).hasMessageContaining("without new_files");

    lake.con().sql("TRUNCATE t");
    lake.con().sql("INSERT INTO t VALUES (0, 'older')");
    run(append());
    assertThat(rows()).containsExactly("0|older", "1|a");
  }

  @Test
  void filesThatProgramsPutBesideTheUsersOwnAreNotNew() throws IOException {
    for (String name : List.of("a.csv", "._a.csv", "~$a.csv")) {
      save("in/" + name, "1,a");
    }
    run(append());
    assertThat(rows()).containsExactly("1|a");
  }

  @Test
  void aMergeLoadsEachChangeOnceFromEitherMount() throws IOException {
    Files.createDirectories(lake.folder().resolve("in"));
    Files.createSymbolicLink(lake.folder().resolve("mount"), lake.folder().resolve("in"));
    List<Task> mounts =
        List.of(
            load("t", Mode.MERGE, "in/*.csv").key("id"),
            load("t", Mode.MERGE, "mount/*.csv").key("id"));
    List<String> values = List.of("a", "b", "a", "c");

    for (int round = 0; round < values.size(); round++) {
      Path file = save("in/a.csv", "1," + values.get(round));
      Files.setLastModifiedTime(file, FileTime.fromMillis(round));
      assertThat(run(mounts.get(round % 2)).status()).isEqualTo(Status.SUCCEEDED);
      assertThat(run(mounts.get(1 - round % 2)).status()).isEqualTo(Status.SKIPPED);
      assertThat(rows()).containsExactly("1|" + values.get(round));
    }
  }

  @Test
  void foldersThatAParameterOrAChildPipelineNamesHoldDifferentFiles() throws IOException {
    for (String folder : List.of("in/monday", "in/tuesday", "north", "south")) {
      save(folder + "/stock.csv", "1,a");
    }
    run(load("t", Mode.APPEND, "in/$day/*.csv").param("day", "monday"));
    run(load("t", Mode.APPEND, "in/$day/*.csv").param("day", "tuesday"));
    pipeline(
        "child.yaml",
        "tasks: [{sql: t, mode: append, query: " + READ + ", new_files: $region/*.csv}]");
    Pipeline parent =
        pipeline(
            "parent.yaml",
            """
            tasks:
              - {pipeline: child.yaml, params: {region: north}}
              - {pipeline: child.yaml, params: {region: south}}
            """);

    lake.con().run(parent).orThrow();
    lake.con().run(parent).orThrow();

    assertThat(rows()).hasSize(4);
  }

  @Test
  void aMergeOfFilesWithDifferentColumnsIsRefused() throws IOException {
    SqlTask merge = load("t", Mode.MERGE, "in/*.csv").key("id");
    Files.writeString(save("in/a.csv"), "id,v,w\n1,a,x\n");
    run(merge);
    save("in/b.csv", "1,b");
    Files.writeString(save("in/c.csv"), "id,v,w\n3,c,z\n");

    assertThatThrownBy(() -> run(merge)).hasMessageContainingAll("c.csv has the column w", "b.csv");
    run(merge.query("SELECT id, v " + READ));
    assertThat(rows()).hasSize(2).startsWith("1|b|x");
  }

  @Test
  void aMergeOfFilesThatShareAKeySaysHowToLetTheLastWin() throws IOException {
    SqlTask merge = load("t", Mode.MERGE, "in/*.csv").key("id");
    save("in/a.csv", "1,a");
    save("in/b.csv", "1,b");

    assertThatThrownBy(() -> run(merge)).hasMessageContainingAll("filename = true", "QUALIFY");
    run(
        merge.query(
            "SELECT * EXCLUDE (filename) FROM read_csv($new_files, filename = true) QUALIFY rank() OVER (PARTITION BY id ORDER BY filename DESC) = 1"));
    assertThat(rows()).containsExactly("1|b");
  }

  @Test
  void filesThatWereNotReadOrHadNoRowsOrWhoseRowsAreGoneAreLoadedLater() throws IOException {
    save("in/a.csv", "1,a");
    Files.writeString(save("in/b.csv"), "id,v\n");
    assertThatThrownBy(() -> run(append().query("FROM read_csv($new_files[1:1])")))
        .hasMessageContainingAll("only some", "b.csv");
    run(append());
    assertThat(run(append()).status()).isEqualTo(Status.SKIPPED);
    save("in/b.csv", "2,b");
    run(append());

    lake.con().sql("CREATE OR REPLACE TABLE t AS FROM t AT (VERSION => 0)");
    run(append());

    assertThat(rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void namesAreLiteralAndDifferByCase() throws IOException {
    lake.con().sql("SET default_collation = 'nocase'");
    List<String> names = List.of("x1", "x[1]", "X1", "x*", "x?", "it's \"é\"");
    for (int i = 0; i < names.size(); i++) {
      save("in/" + names.get(i) + ".csv", i + ",a");
      assertThat(run(append()).rowsWritten()).as(names.get(i)).isOne();
    }

    assertThat(run(append()).status()).isEqualTo(Status.SKIPPED);
    assertThat(lake.rows("SELECT id FROM t ORDER BY id"))
        .containsExactly("0", "1", "2", "3", "4", "5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*.csv",
        "**",
        "**/*.csv",
        "*/*.csv",
        "?/a.csv",
        "[!x]/**/a.*",
        "x/a.csv",
        "x/../*.csv"
      })
  void aPatternMatchesWhatAReaderWould(String pattern) throws IOException {
    List<String> files =
        List.of("a.csv", ".b.csv", "c.txt", "x/a.csv", "y/a.csv", "y/z/a.csv", "d.csv/a.csv");
    for (String file : files) {
      save("in/" + file, files.indexOf(file) + ",a");
    }
    Files.createSymbolicLink(lake.folder().resolve("in/y/z/loop"), lake.folder().resolve("in"));

    run(load("t", Mode.APPEND, "in/" + pattern));

    assertThat(rows())
        .isEqualTo(
            lake.rows("FROM read_csv('" + lake.folder() + "/in/" + pattern + "') ORDER BY ALL"));
  }

  @Test
  void onlyTheHiveFoldersThatThePatternCoversBecomeColumns() throws IOException {
    save("env=prod/in/day=3/a.csv", "1,a");
    Pipeline pipeline =
        pipeline(
            "env=prod/p.yaml",
            "tasks: [{sql: t, mode: append, query: " + READ + ", new_files: in/*/*.csv}]");

    lake.con().run(pipeline).orThrow();

    assertThat(rows()).containsExactly("1|a|3");
  }

  @Test
  void aFileWithoutWantedRowsIsTakenButAnEmptyOneWaits() throws IOException {
    SqlTask task = append().query(READ + " WHERE v <> 'unwanted'");
    save("in/a.csv", "1,a");
    run(task);
    save("in/b.csv", "2,unwanted");
    Files.createFile(lake.folder().resolve("in/c.csv"));
    run(task);
    save("in/c.csv", "3,c");

    run(append());

    assertThat(rows()).containsExactly("1|a", "3|c");
  }

  @Test
  void aFailedCheckLeavesTheFilesNewForAResumedRun() throws IOException {
    save("in/a.csv", "1,a");
    run(append());
    List<Path> before = lake.contents("t");
    save("in/b.csv", "1,b");
    Pipeline pipeline = Pipeline.of(List.of(append().check(Check.unique("id")))).named("daily");

    assertThat(lake.con().run(pipeline).succeeded()).isFalse();
    assertThat(lake.contents("t")).isEqualTo(before);
    save("in/b.csv", "2,b");
    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void aFileThatChangesWhileItIsReadIsNotTaken() throws IOException {
    Path file = save("in/a.csv", "1,a");
    String growing = "COPY (SELECT 1 AS id, 'longer' AS v) TO '" + file + "'; " + READ;

    assertThatThrownBy(() -> run(append().query(growing)))
        .hasMessageContaining("changed while it was being read");
    run(append());

    assertThat(rows()).containsExactly("1|longer");
  }

  @Test
  void aPlanChecksTheNewFilesAndTakesNone() throws IOException {
    Task reader = Task.sql("u", Mode.OVERWRITE).query("SELECT missing FROM t");
    Pipeline pipeline = Pipeline.of(List.of(append(), reader));
    assertThat(lake.con().plan(pipeline).tasks().get(0).findings())
        .map(Finding::kind)
        .containsExactly(Finding.Kind.UNCHECKED);
    save("in/a.csv", "1,a");

    List<PlannedTask> tasks = lake.con().plan(pipeline).tasks();

    assertThat(tasks.get(0).findings()).isEmpty();
    assertThat(tasks.get(0).barrier()).isEmpty();
    assertThat(tasks.get(1).after()).containsExactly(0);
    assertThat(tasks.get(1).findings()).map(Finding::kind).containsExactly(Finding.Kind.ERROR);
    assertThat(run(append()).rowsWritten()).isOne();
  }

  @Test
  void ignoreTakesTheFilesThatItCreatesTheTableFrom() throws IOException {
    Task initial = load("t__initial", Mode.IGNORE, "in/*.csv").query(READ + " WHERE id > 0");
    save("in/a.csv", "1,a");
    lake.run(initial, append()).orThrow();
    save("in/b.csv", "2,b");
    lake.run(initial, append()).orThrow();

    assertThat(rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void aTaskThatWouldLoseRowsOrFilesIsRefused() throws IOException {
    save("in/a.csv", "1,a");

    assertThatThrownBy(() -> run(load("t", Mode.OVERWRITE, "in/*.csv")))
        .hasMessageContaining("does not go with mode overwrite");
    assertThatThrownBy(() -> run(load("t", Mode.REPLACE_WHERE, "in/*.csv").where("id > 0")))
        .hasMessageContaining("does not go with mode replace_where");
    assertThatThrownBy(() -> run(append().query("SELECT 1 AS n -- $new_files")))
        .hasMessageContaining("does not use $new_files");
    assertThatThrownBy(() -> run(append().query("FROM read_csv('$new_files')")))
        .hasMessageContaining("without quotes");
    assertThatThrownBy(() -> run(append().query("FROM $new_files")))
        .hasMessageContaining("read_csv($new_files)");
    assertThatThrownBy(() -> run(load("t", Mode.APPEND, "in"))).hasMessageContaining("wildcard");
    assertThatThrownBy(() -> lake.run(append(), append().query(READ + " WHERE id > 1")))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("load the same new files");
    assertThat(lake.tableFolder("t")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "MERGE"})
  void aScriptThatFindsItsOwnFilesSurvivesAQuietDay(Mode mode) throws IOException {
    String script =
        """
        CREATE VIEW IF NOT EXISTS t(file) AS SELECT 'none';
        SET VARIABLE fresh = (SELECT list(file) FROM glob('%s/in/*.csv')
                              WHERE parse_filename(file) NOT IN (SELECT file FROM t));
        SELECT id, parse_filename(filename) AS file FROM read_csv(getvariable('fresh'), filename = true);
        """
            .formatted(lake.folder());
    SqlTask plain = Task.sql("t", mode).query(script);
    SqlTask task = mode == Mode.MERGE ? plain.key("id") : plain;

    assertThat(run(task).status()).isEqualTo(Status.SKIPPED);
    save("in/a.csv", "1,a");
    run(task);

    assertThat(run(task).status()).isEqualTo(Status.SKIPPED);
    assertThat(lake.run(Task.sql("t", Mode.OVERWRITE).query(script)).succeeded()).isFalse();
    assertThat(rows()).containsExactly("1|a.csv");
  }

  @Test
  void aMergeOfJsonFilesWithDifferentKeysIsRefused() throws IOException {
    SqlTask merge =
        load("t", Mode.MERGE, "in/*.json").query("FROM read_json($new_files)").key("id");
    Files.writeString(save("in/a.json"), "{\"id\": 1, \"v\": 1, \"w\": 1}");
    Files.writeString(save("in/none.json"), "[]");
    run(merge);
    Files.writeString(save("in/b.json"), "{\"id\": 1, \"v\": 2}");
    Files.writeString(save("in/c.json"), "[{\"id\": 3, \"v\": 3, \"w\": 3}]");

    assertThatThrownBy(() -> run(merge))
        .hasMessageContainingAll("c.json has the column w", "b.json");
    assertThat(rows()).containsExactly("1|1|1");
  }

  @Test
  void aMergeOfWorkbooksWithDifferentColumnsIsRefused() throws IOException {
    SqlTask merge =
        load("t", Mode.MERGE, "in/*.xlsx").query("FROM read_xlsx($new_files)").key("id");
    new Workbook().row("id", "v", "w").row(1, 1, 1).save(save("in/a.xlsx"));
    run(merge);
    new Workbook().row("id", "v", "w").row(2, 2, 2).save(save("in/b.xlsx"));
    new Workbook().row("id", "v").save(save("in/rowless.xlsx"));
    run(merge);
    new Workbook().row("id", "v").row(1, 3).save(save("in/c.xlsx"));
    new Workbook().row("id", "v", "w").row(4, 4, 4).save(save("in/d.xlsx"));

    assertThatThrownBy(() -> run(merge))
        .hasMessageContainingAll("d.xlsx has the column w", "c.xlsx");
    assertThat(rows()).containsExactly("1|1|1", "2|2|2");
  }

  @Test
  void foldersOfAnotherLayoutAreRefused() throws IOException {
    SqlTask task = load("t", Mode.APPEND, "d/**/*.csv");
    save("d/y=2024/a.csv", "1,a");
    run(task);
    save("d/y=2025/a.csv", "2,b");
    save("d/y=2025/h=1/a.csv", "3,c");

    assertThatThrownBy(() -> run(task))
        .hasMessageContainingAll("key h", "hive_partitioning = false");
    assertThat(rows()).containsExactly("1|a|2024");
    String all = "FROM read_csv('" + lake.folder() + "/d/**/*.csv'";
    assertThatThrownBy(() -> lake.rows(all + ")")).hasMessageContaining("key h");
    assertThat(lake.rows(all + ", hive_partitioning = false)")).hasSize(3);
  }

  @Test
  void aFolderWithALeadingZeroFillsAColumnOfNumbers() throws IOException {
    SqlTask task = load("t", Mode.APPEND, "d/*/*.csv");
    save("d/m=10/a.csv", "1,a");
    run(task);
    save("d/m=01/a.csv", "2,b");
    save("d/m=00/a.csv", "3,c");
    run(task);

    assertThat(rows()).containsExactly("1|a|10", "2|b|1", "3|c|0");
  }
}
