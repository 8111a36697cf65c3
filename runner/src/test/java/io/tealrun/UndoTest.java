package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
  private static final RunOptions RESUME = RunOptions.DEFAULTS.resume();
  private static final Task FAILING =
      Task.sql("failing", Mode.APPEND).query("SELECT error('no') AS x");

  @RegisterExtension final TestLake lake = new TestLake();
  private Tealrun con;

  @BeforeEach
  void makeTables() {
    con = lake.con();
    con.sql("CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 2 AS x");
  }

  private static SqlTask write(String table, Mode mode, int value) {
    return Task.sql(table, mode).query("SELECT " + value + " AS x");
  }

  private static Pipeline pipeline(Task... tasks) {
    return Pipeline.of(List.of(tasks)).named("p");
  }

  private static Task java(String sql) {
    return Task.java(
        "code",
        task -> {
          task.sql(sql);
          return Outcome.success();
        });
  }

  private String run(Task... tasks) {
    return con.run(pipeline(tasks)).orThrow().runId();
  }

  private List<String> rows(String table) {
    return lake.rows("FROM " + table + " ORDER BY ALL");
  }

  private List<Path> everything() throws IOException {
    try (Stream<Path> tree = Files.walk(lake.folder())) {
      return tree.sorted().toList();
    }
  }

  private void assertRefused(String run, String reason) throws IOException {
    List<Path> before = everything();
    assertThatThrownBy(() -> con.undo(run))
        .hasMessageContaining(reason)
        .hasMessageEndingWith("Nothing was changed.");
    assertThat(everything()).isEqualTo(before);
  }

  @Test
  void runsAreListedAndPlannedWithoutTheRightToWrite() throws IOException {
    String first = run(write("a", Mode.APPEND, 3));
    String failed =
        con.run(List.of(write("c", Mode.APPEND, 3), FAILING, write("b", Mode.APPEND, 3))).runId();
    String undo = con.undo(first.substring(0, 8)).undoId().orElseThrow();
    Tealrun reader = lake.connect(TealrunBuilder::readOnly);
    List<Path> before = everything();

    assertThat(reader.runs())
        .extracting(
            RunSummary::id,
            RunSummary::pipeline,
            RunSummary::status,
            RunSummary::failedTask,
            RunSummary::undoes,
            RunSummary::tables)
        .containsExactly(
            tuple(
                undo,
                Optional.empty(),
                RunSummary.Status.SUCCEEDED,
                Optional.empty(),
                Optional.of(first),
                List.of("dbo.a")),
            tuple(
                failed,
                Optional.empty(),
                RunSummary.Status.FAILED,
                Optional.of("failing"),
                Optional.empty(),
                List.of("dbo.c")),
            tuple(
                first,
                Optional.of("p"),
                RunSummary.Status.UNDONE,
                Optional.empty(),
                Optional.empty(),
                List.of("dbo.a")));
    assertThat(reader.planUndo("last").changes())
        .extracting(UndoResult.Change::action, UndoResult.Change::table)
        .containsExactly(tuple(UndoResult.Action.DROP, "dbo.c"));
    assertThatThrownBy(() -> reader.undo("last")).hasMessageContaining("read-only");
    assertThatThrownBy(() -> con.undo("")).hasMessageContaining("No recorded run");
    assertThat(everything()).isEqualTo(before);
  }

  @Test
  void lastNeverReachesPastTheLastRun() {
    run(write("a", Mode.APPEND, 3));
    run(write("a", Mode.APPEND, 4));
    con.undo("last");
    assertThatThrownBy(() -> con.undo("last")).hasMessageContaining("undone already");
    con.run(pipeline(write("a", Mode.APPEND, 5), FAILING).publish(Publish.AT_END));

    assertThat(con.undo("last").changes()).isEmpty();
    assertThat(rows("a")).containsExactly("1", "3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INSERT INTO b VALUES (9)                   | Another writer has changed dbo.b
      INSERT INTO c VALUES (9)                   | Another writer has changed dbo.c
      CREATE OR REPLACE VIEW dbo.v AS SELECT 9   | Another writer has changed view dbo.v
      DROP TABLE b                               | dbo.b has been dropped
      ALTER TABLE b RENAME TO z                  | renamed to dbo.z
      """)
  void othersChangesAreNeverTakenBack(String change, String reason) throws IOException {
    String run =
        run(
            write("a", Mode.APPEND, 3),
            java(
                "INSERT INTO b VALUES (3); CREATE TABLE c AS SELECT 3 AS x; CREATE VIEW dbo.v AS SELECT 3"));
    con.sql(change);
    assertRefused(run, reason);
  }

  @Test
  void aWriteInBetweenCountsUntilTheTableIsRestoredByHand() throws IOException {
    Task rival = lake.rival(() -> con.sql("INSERT INTO a VALUES (9)"));
    String run =
        run(
            java("INSERT INTO a VALUES (3); INSERT INTO b VALUES (3)"),
            rival,
            write("a", Mode.APPEND, 4));
    assertRefused(run, "restore dbo.a to version 0");
    con.sql("RESTORE a TO VERSION AS OF 0; OPTIMIZE b; VACUUM b");

    assertThat(con.undo(run).changes())
        .extracting(UndoResult.Change::table)
        .containsExactly("dbo.b");
    assertThat(rows("b")).containsExactly("2");
  }

  @Test
  void aCommitOfTaskStateAloneIsAWrite() throws IOException {
    Task follow =
        Task.sql("b", Mode.MERGE).query("SELECT x FROM changes('a') WHERE x < 5").key("x");
    String first = run(follow);
    con.sql("INSERT INTO a VALUES (7)");
    String second = run(follow);
    assertRefused(first, "Undo its run " + second);

    assertThat(con.undo(second).changes()).hasSize(1);
    con.undo(first);
    assertThat(rows("b")).containsExactly("2");
  }

  @Test
  void whatIsGoneOrMayNotGoStopsItAll() throws IOException {
    List<Path> files =
        lake.contents("b").stream().filter(file -> file.toString().endsWith(".parquet")).toList();
    String run = run(write("a", Mode.APPEND, 3), write("b", Mode.OVERWRITE, 3));
    Files.delete(files.get(0));
    assertRefused(run, "has deleted 1 of its files");

    con.vacuum("b", VacuumOptions.defaults().eraseHistory());
    assertRefused(run, "no longer goes back");

    con.sql("ALTER TABLE a SET TBLPROPERTIES ('delta.appendOnly' = 'true')");
    assertRefused(run(write("a", Mode.APPEND, 4)), "only takes appends");
  }

  @Test
  void aMissingStateFileStopsIt() throws IOException {
    Task follow = Task.sql("b", Mode.APPEND).query("SELECT x FROM changes('a')");
    run(follow);
    Path state =
        lake.contents("b").stream()
            .filter(file -> file.getParent().endsWith("_tealrun_state"))
            .findFirst()
            .orElseThrow();
    String run = run(write("a", Mode.APPEND, 3), follow);
    Files.delete(state);
    assertRefused(run, "is missing");
  }

  @Test
  void anUndoneRunIsNotResumedAndAResumedOneIsUndoneWhole() {
    Task append = write("a", Mode.APPEND, 3);
    Pipeline mended = pipeline(append, write("b", Mode.APPEND, 3));
    con.run(pipeline(append, FAILING));
    con.undo("last");
    assertThatThrownBy(() -> con.run(mended, RESUME))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("an undo has taken back");

    con.run(pipeline(append, FAILING));
    lake.run(write("other", Mode.APPEND, 3));
    con.run(mended, RESUME).orThrow();
    assertThat(con.undo("last").run().status()).isEqualTo(RunSummary.Status.SUCCEEDED);
    assertThat(lake.rows("FROM a UNION ALL FROM b UNION ALL FROM other ORDER BY 1"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void changedOnlyRunsWhatWasUndoneAndNothingElse() {
    RunOptions changedOnly = RunOptions.DEFAULTS.changedOnly();
    Pipeline copy = pipeline(Task.sql("b", Mode.APPEND).query("FROM a"));
    con.run(copy, changedOnly).orThrow();
    con.undo("last");
    con.run(copy, changedOnly).orThrow();
    con.undo(
        run(
            java(
                "INSERT INTO a VALUES (3); ALTER TABLE a RENAME TO y; ALTER TABLE b RENAME TO z")));
    con.run(copy, changedOnly).orThrow();

    assertThat(rows("b")).containsExactly("1", "2");
  }

  @Test
  void anAttachedLakehouseHasToBeAttachedAgain() throws IOException {
    Tealrun both =
        lake.connect(builder -> builder.attachWritable("crm", lake.folder().toString(), "crm"));
    both.sql("CREATE TABLE crm.dbo.t AS SELECT 1 AS x");
    String run =
        both.run(List.of(java("INSERT INTO a VALUES (3); INSERT INTO crm.dbo.t VALUES (3)")))
            .orThrow()
            .runId();
    assertRefused(run, "Attach that lakehouse");

    both.undo(run);
    assertThat(both.sql("FROM a UNION ALL FROM crm.dbo.t").list(Integer.class))
        .containsExactly(1, 1);
  }

  @Test
  void aTableThatCannotBeMovedIsEmptied() throws IOException {
    Path tables = lake.tableFolder("a").getParent().getParent();
    Files.createSymbolicLink(
        tables.resolve("linked"), Files.createDirectory(lake.folder().resolve("elsewhere")));
    Task load = write("t", Mode.APPEND, 3).table("linked.t").batchId("b");

    assertThat(con.undo(run(load)).changes())
        .extracting(UndoResult.Change::action)
        .containsExactly(UndoResult.Action.EMPTY);
    assertThat(rows("linked.t")).isEmpty();
    run(load);
    assertThat(rows("linked.t")).containsExactly("3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ignore", "new_files", "CREATE TABLE", "CREATE TABLE IF NOT EXISTS"})
  void anEmptiedTableIsCreatedAnew(String how) throws IOException {
    Path tables = lake.tableFolder("a").getParent().getParent();
    Files.createSymbolicLink(
        tables.resolve("linked"), Files.createDirectory(lake.folder().resolve("elsewhere")));
    con.files().writeString("in/1.csv", "y\n4\n");
    SqlTask ignore = Task.sql("linked.t", Mode.IGNORE);
    Task create =
        switch (how) {
          case "ignore" -> ignore.query("SELECT 4 AS y");
          case "new_files" ->
              ignore.query("FROM read_csv($new_files)").newFiles("$files_url/in/*.csv");
          default ->
              Task.script(
                  Files.writeString(
                      lake.folder().resolve("s.sql"), how + " linked.t AS SELECT 4 AS y"));
        };
    Task reader = Task.sql("r", Mode.OVERWRITE).query("SELECT y FROM linked.t");
    con.undo(run(write("linked.t", Mode.IGNORE, 3)));

    assertThat(con.plan(pipeline(create, reader)).sound()).isTrue();
    run(create, reader);
    assertThat(rows("r")).containsExactly("4");

    con.sql("TRUNCATE linked.t");
    run(write("linked.t", Mode.IGNORE, 5));
    assertThat(rows("linked.t")).isEmpty();
  }
}
