package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a table knows of its loaded files, through everything else that happens to the table. */
class TaskStateTest {
  private static final VacuumOptions AT_ONCE =
      VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention();

  @RegisterExtension final TestLake lake = new TestLake();

  private final SqlTask task =
      Task.sql("t", Mode.APPEND)
          .query("SELECT content::BIGINT AS n FROM read_text($new_files)")
          .newFiles("$files_url/*.txt");

  private Path land(long n) throws IOException {
    Path folder = Files.createDirectories(lake.folder().resolve("test.Lakehouse/Files"));
    return Files.writeString(folder.resolve(n + ".txt"), String.valueOf(n));
  }

  private long load() {
    return load(task);
  }

  private long load(Task loader) {
    return lake.run(loader).orThrow().tasks().get(0).rowsWritten();
  }

  private void loadEach(long from, long to) throws IOException {
    for (long n = from; n < to; n++) {
      land(n);
      assertThat(load()).isOne();
    }
  }

  private void assertHoldsOnce(long files) {
    assertThat(lake.con().sql("SELECT n::BIGINT FROM t ORDER BY n").list(Long.class))
        .isEqualTo(LongStream.range(0, files).boxed().toList());
  }

  private List<Path> stateFiles() throws IOException {
    return lake.contents("t").stream()
        .filter(path -> path.getParent().endsWith("_tealrun_state"))
        .toList();
  }

  @Test
  void aRestoreMakesLaterFilesNewAndCanBeUndone() throws IOException {
    loadEach(0, 3);
    lake.con().restore("t", 0);
    lake.con().restore("t", 2);
    assertThat(load()).isZero();

    lake.con().vacuum("t", AT_ONCE);
    lake.con().restore("t", 1);

    assertThat(load()).isOne();
    assertHoldsOnce(3);
  }

  @Test
  void onlyAnOverwriteThatDiscardsTheRowsFreesTheFiles() throws IOException {
    loadEach(0, 2);
    lake.con().sql("CREATE OR REPLACE TABLE t AS SELECT * REPLACE (n::DOUBLE AS n) FROM t");
    lake.con().optimize("t");
    assertThat(load()).isZero();

    long emptied = lake.overwrite("t", "SELECT 0::BIGINT AS n WHERE false").version();
    assertThat(load()).isEqualTo(2);
    lake.con().restore("t", emptied - 1);

    assertThat(load()).isZero();
    assertHoldsOnce(2);
  }

  @Test
  void stateOutlivesTheLogAndTheRetentionOfIdentifiers() throws IOException {
    land(0);
    load(
        task.property("delta.setTransactionRetentionDuration", "interval 1 millisecond")
            .property("delta.checkpointInterval", "2"));
    loadEach(1, 9);
    lake.append("t", "SELECT 9::BIGINT AS n");
    lake.append("t", "SELECT 10::BIGINT AS n");
    for (Path file : lake.contents("t")) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(1_000));
    }

    lake.con().vacuum("t");
    lake.con().vacuum("t");

    assertThat(lake.commitFile("t", 0)).doesNotExist();
    assertThat(stateFiles()).hasSizeBetween(1, 4);
    assertThat(lake.connect(builder -> builder).run(List.of(task)).tasks().get(0).reason())
        .contains("no file is new");
    assertHoldsOnce(11);
  }

  @Test
  void aVacuumDeletesAKilledWritersStateButNotARunningOnes() throws IOException {
    loadEach(0, 2);
    Path file = stateFiles().get(0);
    Path killed = Files.copy(file, file.resolveSibling("00000000000000000001-000000.parquet"));
    Path running = Files.copy(file, file.resolveSibling("00000000000000000002-000000.parquet"));

    lake.con().vacuum("t");

    assertThat(killed).doesNotExist();
    assertThat(stateFiles()).hasSize(3).contains(running);
  }

  @Test
  void lostStateIsAnErrorUntilTheTableIsOverwritten() throws IOException {
    loadEach(0, 1);
    Files.writeString(stateFiles().get(0), "cut short");
    assertThatThrownBy(this::load).hasMessageContainingAll("_tealrun_state/", "is damaged");
    Files.delete(stateFiles().get(0));
    assertThatThrownBy(this::load).hasMessageContainingAll("_tealrun_state/", "is missing");

    lake.overwrite("t", "SELECT 0::BIGINT AS n WHERE false");

    assertThat(load()).isOne();
  }

  @Test
  void amongManyFilesOneMoreWritesLittleAndTouchedOnesAreReadOnce() throws IOException {
    int many = 1_000;
    for (int n = 0; n < many; n++) {
      land(n);
    }
    load();
    loadEach(many, many + 1);
    assertThat(Files.size(stateFiles().get(1))).isLessThan(Files.size(stateFiles().get(0)) / 10);

    for (int n = 0; n < many; n++) {
      Files.setLastModifiedTime(land(n), FileTime.fromMillis(1));
    }
    for (int run = 0; run < 2; run++) {
      assertThat(lake.run(task).tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
      assertThat(lake.con().history("t")).hasSize(3);
    }
    assertHoldsOnce(many + 1);
  }
}
