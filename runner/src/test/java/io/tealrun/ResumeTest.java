package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A resumed run ends with the tables of an unbroken one, or refuses. */
class ResumeTest {
  private static final RunOptions RESUME = RunOptions.DEFAULTS.resume();
  private static final String GATE = "SELECT n FROM gate";

  @RegisterExtension final TestLake lake = new TestLake();
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET VARIABLE wm = (SELECT max(id) FROM a); CREATE VIEW fresh AS FROM source WHERE id > getvariable('wm')",
        "CREATE TEMP TABLE fresh AS FROM source ANTI JOIN a USING (id)",
        "CREATE TEMP TABLE fresh AS FROM source; DELETE FROM memory.main.fresh WHERE id IN (FROM a)"
      })
  void variablesAndTemporaryTablesSeeTheVersionsThatTheySawFirst(String fresh) throws IOException {
    Pipeline pipeline = copyingFresh(fresh);
    assertThat(run(pipeline, RunOptions.DEFAULTS).succeeded()).isFalse();
    assertThat(run(pipeline, RESUME).succeeded()).isFalse();
    openGate();

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM a ORDER BY id")).containsExactly("1", "2", "3");
    assertThat(lake.rows("FROM b ORDER BY id")).containsExactly("1", "2", "3");
  }

  @Test
  void aScriptIsRefusedIfWhatItsVariablesReadWasNotRecorded() throws IOException {
    Pipeline pipeline =
        copyingFresh("CREATE TEMP TABLE fresh AS FROM source ANTI JOIN a USING (id)");
    run(pipeline, RunOptions.DEFAULTS);
    for (Path file : logFiles()) {
      Files.writeString(file, Files.readString(file).replaceAll(".*\"prepared\".*\n", ""));
    }

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("reads dbo.a");
  }

  @Test
  void theLakehouseMayHaveBeenMoved() throws IOException {
    Pipeline pipeline =
        copyingFresh("CREATE TEMP TABLE fresh AS FROM source ANTI JOIN a USING (id)");
    run(pipeline, RunOptions.DEFAULTS);
    openGate();
    Files.move(lake.folder().resolve("test.Lakehouse"), lake.folder().resolve("moved.Lakehouse"));

    Tealrun moved = lake.connect(builder -> builder.lakehouse("moved"));
    moved.run(pipeline, RESUME).orThrow();

    assertThat(moved.sql("FROM b ORDER BY id").list(Integer.class)).containsExactly(1, 2, 3);
  }

  @Test
  void rowsFromFilesHaveToBeThoseThatEarlierTasksUsed() throws IOException {
    Path file = Files.writeString(lake.folder().resolve("in.csv"), "id\n2\n");
    Pipeline pipeline =
        copyingFresh("CREATE TEMP TABLE fresh AS SELECT id::INT AS id FROM 'in.csv'");
    run(pipeline, RunOptions.DEFAULTS);
    openGate();

    Files.writeString(file, "id\n3\n");
    assertThatThrownBy(() -> run(pipeline, RESUME).orThrow())
        .hasMessageContaining("fresh now has other values");
    assertThatThrownBy(() -> run(pipeline, RESUME).orThrow())
        .hasMessageContaining("fresh now has other values");
    Files.writeString(file, "id\n2\n");
    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM b ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void aTaskWhoseCommitWasUndoneRunsAgain() {
    lake.append("a", "SELECT 0 AS n");
    Pipeline pipeline = pipeline(append("a", "SELECT 1 AS n"), append("b", GATE));
    run(pipeline, RunOptions.DEFAULTS);
    lake.con().restore("a", 0);
    openGate();

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM a ORDER BY n")).containsExactly("0", "1");
  }

  @Test
  void itIsRefusedIfLaterTasksBuiltOnTheUndoneCommit() {
    lake.append("a", "SELECT 0 AS n");
    Pipeline pipeline =
        pipeline(append("a", "SELECT 1 AS n"), append("b", "FROM a"), append("c", GATE));
    run(pipeline, RunOptions.DEFAULTS);
    lake.con().restore("a", 0);

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("dbo.a no longer has the commit of task a");
  }

  @Test
  void aSelectionInBetweenCountsAndLeavesTheRestToResume() {
    Pipeline pipeline =
        pipeline(append("a", "SELECT 1 AS n"), append("b", GATE), append("c", "FROM b"));
    run(pipeline, RunOptions.DEFAULTS);
    openGate();
    run(pipeline, RunOptions.DEFAULTS.select("b")).orThrow();

    assertThat(run(pipeline, RESUME).tasks())
        .map(TaskResult::status)
        .containsExactly(Status.SKIPPED, Status.SKIPPED, Status.SUCCEEDED);
    assertThat(lake.rows("FROM c")).containsExactly("7");
    assertThatThrownBy(() -> run(pipeline, RESUME)).hasMessageContaining("nothing to resume");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ofTwoThatResumeAtOnceOneWrites(boolean inJava) {
    Task second =
        inJava
            ? Task.java(
                "b",
                task -> {
                  task.sql(GATE).write().mode(Mode.APPEND).saveAsTable("b");
                  return Outcome.success();
                })
            : append("b", GATE);
    Pipeline pipeline = pipeline(append("a", "SELECT 1 AS n"), second);
    run(pipeline, RunOptions.DEFAULTS);
    openGate();

    RunResult overtaken =
        overtakenAtFirstTask(() -> run(pipeline, RESUME).orThrow()).run(pipeline, RESUME);

    assertThat(overtaken.tasks().get(1).error()).containsInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("FROM b")).containsExactly("7");
    assertThatThrownBy(() -> run(pipeline, RESUME)).hasMessageContaining("nothing to resume");
  }

  @Test
  void ofTwoChangedOnlyRunsAtOnceOneWrites() {
    Pipeline pipeline = pipeline(append("a", "SELECT 1 AS n"));
    RunOptions changed = RunOptions.DEFAULTS.changedOnly();

    overtakenAtFirstTask(() -> run(pipeline, changed).orThrow()).run(pipeline, changed).orThrow();

    assertThat(lake.rows("FROM a")).containsExactly("1");
  }

  @Test
  void aSelectionDoesNotEndTheBrokenRun() {
    Pipeline pipeline =
        pipeline(append("a", "SELECT 1 AS n"), append("b", GATE), append("c", "FROM b"));
    run(pipeline, RunOptions.DEFAULTS);
    assertThat(run(pipeline, RunOptions.DEFAULTS.select("b")).succeeded()).isFalse();
    openGate();
    run(pipeline, RESUME.select("b")).orThrow();

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM c")).containsExactly("7");
    assertThatThrownBy(() -> run(pipeline, RESUME)).hasMessageContaining("nothing to resume");
  }

  @ParameterizedTest
  @EnumSource(names = {"OVERWRITE", "APPEND"})
  void aTaskThatWasSelectedTooEarlyRunsAgainOrIsRefused(Mode mode) {
    lake.append("b", "SELECT 0 AS n");
    Pipeline pipeline =
        pipeline(lake.task("b", Mode.OVERWRITE, GATE), lake.task("c", mode, "FROM b"));
    run(pipeline, RunOptions.DEFAULTS);
    run(pipeline, RunOptions.DEFAULTS.select("c")).orThrow();
    openGate();

    if (mode == Mode.APPEND) {
      assertThatThrownBy(() -> run(pipeline, RESUME)).hasMessageContaining("c has been run before");
    } else {
      run(pipeline, RESUME).orThrow();
      assertThat(lake.rows("FROM c")).containsExactly("7");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CREATE TEMP SEQUENCE q; CREATE VIEW fresh AS SELECT nextval('q')::INT | would start again",
        "CREATE VIEW fresh AS SELECT getvariable('u')::INT; SET VARIABLE u = (random() * 1e9)::INT | other values",
        "SET VARIABLE d = $day; CREATE VIEW fresh AS SELECT getvariable('d') | has changed since"
      })
  void whatCannotBeMadeAgainIsRefused(String fresh, String reason) throws IOException {
    Pipeline pipeline = copyingFresh(fresh);
    run(pipeline.param("day", 1), RunOptions.DEFAULTS);
    openGate();

    assertThatThrownBy(() -> run(pipeline.param("day", 2), RESUME).orThrow())
        .hasMessageContaining(reason);
    assertThat(lake.rows("FROM b")).containsExactly("1");
  }

  @Test
  void whatAJavaTaskLeftOnItsConnectionIsThereOnThatOneAlone() {
    Task set =
        Task.java(
            "set",
            task -> {
              task.sql("SET VARIABLE wm = 5");
              return Outcome.success();
            });
    Pipeline pipeline = pipeline(set, append("b", GATE + " WHERE n > getvariable('wm')"));
    lake.con().run(pipeline);
    openGate();

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .hasMessageContaining("left wm on its connection");
    lake.con().run(pipeline, RESUME).orThrow();
    assertThat(lake.rows("FROM b")).containsExactly("7");
  }

  @Test
  void aJavaTaskThatChangedWhatItReadIsRefused() {
    lake.append("t", "SELECT 1 AS id");
    Task copy =
        Task.java(
            "copy",
            task -> {
              int top = task.sql("SELECT max(id) FROM t").value(int.class);
              task.sql("SELECT ? + 1 AS id", top)
                  .write()
                  .mode(Mode.MERGE)
                  .key("id")
                  .saveAsTable("t");
              throw new IllegalStateException("before its second write");
            });
    run(pipeline(copy), RunOptions.DEFAULTS);

    assertThatThrownBy(() -> run(pipeline(copy), RESUME))
        .hasMessageContaining("read dbo.t, changed it");
  }

  @Test
  void commitsAreFoundWhateverTheClocksSay() throws IOException {
    Pipeline pipeline = pipeline(append("a", "SELECT 1 AS n"), append("b", GATE));
    run(pipeline, RunOptions.DEFAULTS);
    Files.delete(logFiles().get(1));
    lake.editCommit("a", 0, commit -> commit.replaceFirst("\"timestamp\":\\d+", "\"timestamp\":5"));
    openGate();

    run(pipeline, RESUME).orThrow();

    assertThat(lake.rows("FROM a")).containsExactly("1");
  }

  @Test
  void aPlainRunAfterAFailedOneSaysThatItCouldHaveBeenResumed() {
    Pipeline pipeline = pipeline(append("a", "SELECT 1 AS n"), append("b", GATE));
    run(pipeline, RunOptions.DEFAULTS);
    assertThat(warnings).isEmpty();
    openGate();

    run(pipeline, RunOptions.DEFAULTS).orThrow();
    run(pipeline, RunOptions.DEFAULTS).orThrow();

    assertThat(warnings).singleElement().asString().contains("--resume");
  }

  @Test
  void theLogGrowsWithTheNumberOfTasksAndKeepsEachVersion() throws IOException {
    lake.append("t", "SELECT 1 AS n");
    List<Task> tasks = new ArrayList<>(List.of(append("copy", "FROM t")));
    IntStream.range(0, 100)
        .forEach(i -> tasks.add(lake.task("t__" + i, Mode.IGNORE, "SELECT 1 AS n")));

    run(pipeline(tasks.toArray(Task[]::new)), RunOptions.DEFAULTS).orThrow();

    var text = new StringBuilder();
    for (Path file : logFiles()) {
      text.append(Files.readString(file));
    }
    assertThat(text.length()).isLessThan(101 * 300);
    assertThat(text)
        .contains("\"reads\":{\"./Tables/dbo/t\":0},\"versionBefore\":-1,\"versionAfter\":0");
  }

  @Test
  void onlyRecentRunsAreKept() throws IOException {
    Pipeline pipeline = pipeline(Task.java("code", task -> Outcome.nothingToDo("no input")));
    for (int run = 0; run < 150; run++) {
      lake.con().run(pipeline).orThrow();
    }

    assertThat(logFiles()).hasSize(2 * 100);
  }

  @Test
  void aLogInALaterFormatIsRefused() throws IOException {
    Pipeline pipeline = pipeline(append("b", GATE));
    run(pipeline, RunOptions.DEFAULTS);
    Path file = logFiles().get(0);
    Files.writeString(file, Files.readString(file).replace("\"format\":2", "\"format\":3"));

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .hasMessageContaining("later version of tealrun");
  }

  /** A script that copies {@code fresh} to a and, once the gate is open, to b. */
  private Pipeline copyingFresh(String definition) throws IOException {
    lake.append("source", "SELECT unnest([1, 2, 3]) AS id");
    lake.append("a", "SELECT 1 AS id");
    lake.append("b", "SELECT 1 AS id");
    String script =
        definition + "; INSERT INTO a FROM fresh; " + GATE + "; INSERT INTO b FROM fresh";
    return pipeline(Task.script(Files.writeString(lake.folder().resolve("s.sql"), script)));
  }

  private void openGate() {
    lake.append("gate", "SELECT 7 AS n");
  }

  private SqlTask append(String name, String sql) {
    return lake.task(name, Mode.APPEND, sql);
  }

  private Pipeline pipeline(Task... tasks) {
    return Pipeline.of(List.of(tasks)).baseFolder(lake.folder()).named("nightly");
  }

  /** On a new connection, as another process would. */
  private RunResult run(Pipeline pipeline, RunOptions options) {
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            warnings.add(text);
          }
        };
    return lake.connect(builder -> builder.listener(listener)).run(pipeline, options);
  }

  /** A connection whose run lets a rival finish just after it has decided to run a task. */
  private Tealrun overtakenAtFirstTask(Runnable rival) {
    var first = new AtomicBoolean(true);
    var listener =
        new RunListener() {
          @Override
          public void taskStarted(Task task) {
            if (first.getAndSet(false)) {
              rival.run();
            }
          }
        };
    return lake.connect(builder -> builder.listener(listener));
  }

  private List<Path> logFiles() throws IOException {
    try (Stream<Path> tree =
        Files.walk(lake.folder().resolve("test.Lakehouse/Files/.tealrun/runs"))) {
      return tree.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
