package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rest of the contract, for stores whose create-if-absent is atomic. */
abstract class LakehouseContractWithRaces extends LakehouseContract {
  private static final int WRITERS = 4;

  @Test
  void racingAppendsAllLandOnce() throws Exception {
    List<WriteResult> results = race(Mode.APPEND, writer -> "SELECT " + writer + " AS n");

    assertThat(results).extracting(WriteResult::version).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
    assertThat(rows("SELECT n FROM t")).containsExactlyInAnyOrder("0", "1", "2", "3");
    assertThat(con.history("t")).hasSize(WRITERS);
  }

  @Test
  void racingIncrementsLoseNoUpdate() throws Exception {
    write("t", Mode.OVERWRITE, "SELECT 0 AS n");

    race(Mode.OVERWRITE, writer -> "SELECT n + 1 AS n FROM t");

    assertThat(rows("SELECT n FROM t")).containsExactly("4");
    assertThat(con.history("t")).hasSize(WRITERS + 1);
  }

  @Test
  void ofRacingCreatorsOneWins() throws Exception {
    List<WriteResult> results = race(Mode.IGNORE, writer -> "SELECT " + writer + " AS n");

    List<String> winners =
        IntStream.range(0, WRITERS)
            .filter(writer -> results.get(writer).committed())
            .mapToObj(Integer::toString)
            .toList();
    assertThat(rows("SELECT n FROM t")).hasSize(1).isEqualTo(winners);
  }

  private List<WriteResult> race(Mode mode, IntFunction<String> query) throws Exception {
    var start = new CyclicBarrier(WRITERS);
    List<Callable<WriteResult>> writers = new ArrayList<>();
    for (int writer = 0; writer < WRITERS; writer++) {
      ResultWriter write = connect().sql(query.apply(writer)).write().mode(mode);
      writers.add(
          () -> {
            start.await();
            return write.saveAsTable("t");
          });
    }
    return Concurrently.call(WRITERS, writers);
  }

  @Test
  void aRunIsUndoneAndBroughtBack() {
    con.sql("CREATE TABLE kept AS SELECT 1 AS n");
    RunResult run =
        con.run(
                List.of(
                    Task.sql("kept", Mode.APPEND).query("SELECT 2 AS n"),
                    Task.sql("made", Mode.APPEND).query("SELECT n FROM changes('kept')")))
            .orThrow();

    String undo = con.undo(run.runId()).undoId().orElseThrow();
    assertThat(
            con.tables().stream()
                .filter(table -> table.schema().equals(schema()))
                .mapToLong(table -> table.rows().orElseThrow())
                .sum())
        .isOne();
    con.undo(undo);
    assertThat(con.sql("FROM kept UNION ALL FROM made ORDER BY 1").list(Integer.class))
        .containsExactly(1, 1, 2, 2);
  }
}
