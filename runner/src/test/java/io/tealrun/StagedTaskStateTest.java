package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that remember deleted keys, in a run that publishes at its end. */
@ParameterizedClass
@EnumSource(names = {"MERGE", "SCD2"})
class StagedTaskStateTest {
  @RegisterExtension final TestLake lake = new TestLake();
  @Parameter Mode mode;

  @BeforeEach
  void loadADelete() {
    lake.run(events("(1, 1, 'U'), (2, 1, 'U'), (3, 1, 'D')")).orThrow();
  }

  @Test
  void aTaskReadsTheStateThatAnEarlierOneHasStaged() {
    runAtEnd(events("(1, 3, 'D'), (2, 3, 'D')"), events("(1, 2, 'U'), (2, 4, 'U')"));

    assertThat(currentIds()).containsExactly("2");
  }

  @Test
  void aComputedPathIsNotTakenForOneIntoTheTable() {
    lake.run(Task.export("e", "Files/ok.csv").query("FROM range(9) r(id)")).orThrow();
    Check known =
        Check.sql("FROM $result ANTI JOIN read_csv('$files_url/' || 'ok.csv') USING (id)");

    runAtEnd(events("(1, 3, 'D')"), events("(4, 2, 'U')").check(known));

    assertThat(currentIds()).containsExactly("2", "4");
  }

  @Test
  void aRivalsInsertOfAnotherKeyIsKept() {
    runAtEnd(events("(1, 3, 'D')"), lake.rival("INSERT INTO t (id, seq) VALUES (9, 1)"));

    assertThat(currentIds()).containsExactly("2", "9");
  }

  @Test
  void aRivalsInsertOfTheSameKeyIsAConflict() {
    Task rival = lake.rival("INSERT INTO t (id, seq) VALUES (4, 5)");

    assertThatThrownBy(() -> runAtEnd(events("(4, 2, 'U')"), rival))
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("SELECT seq FROM t WHERE id = 4")).containsExactly("5");
  }

  @Test
  void aRivalsDeleteThatOnlyTheStateShowsIsAConflict() {
    Task rival = lake.rival(() -> lake.run(events("(4, 5, 'D')")).orThrow());

    assertThatThrownBy(() -> runAtEnd(events("(4, 2, 'U')"), rival))
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(currentIds()).containsExactly("1", "2");
  }

  private SqlTask events(String rows) {
    return Task.sql("t", mode)
        .key("id")
        .sequenceBy("seq")
        .deleteWhen("op = 'D'")
        .except("op")
        .query("FROM (VALUES " + rows + ") v(id, seq, op)");
  }

  private void runAtEnd(Task... tasks) {
    lake.con().run(Pipeline.of(List.of(tasks)).named("p").publish(Publish.AT_END)).orThrow();
  }

  private List<String> currentIds() {
    return lake.rows(
        "SELECT id FROM t" + (mode == Mode.SCD2 ? " WHERE valid_to IS NULL" : "") + " ORDER BY id");
  }
}
