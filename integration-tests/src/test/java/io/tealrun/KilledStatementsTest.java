package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.RandomStep.Kind;
import io.tealrun.RandomStep.Row;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A process updates, deletes, merges and alters without pause, on a table with deletion vectors and
 * a change data feed, and is killed at a random time.
 */
@Tag("stress")
class KilledStatementsTest {
  private static final int KILLS = Integer.getInteger("tealrun.kills", 2);
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int STEPS = 1000;
  private static final Set<Kind> LEFT_OUT = Set.of(Kind.BATCH, Kind.FAILING_CHECK, Kind.VACUUM);

  @TempDir Path workspace;

  @Test
  void theTableHoldsEachAcknowledgedStatementAndAtMostOneMore() throws Exception {
    try (Tealrun con = connect(workspace)) {
      con.sql("SELECT range AS id, 1::BIGINT AS stamp FROM range(60)")
          .write()
          .mode(Mode.OVERWRITE)
          .property("delta.enableDeletionVectors", "true")
          .property("delta.enableChangeDataFeed", "true")
          .property("delta.checkpointInterval", "3")
          .saveAsTable("t");
    }
    var random = new SplittableRandom(SEED);
    Map<String, Integer> tally = new TreeMap<>();
    for (int kill = 0; kill < KILLS; kill++) {
      tally.merge(killAndCompare(random.nextLong(), random.nextDouble()), 1, Integer::sum);
    }
    System.out.println(KILLS + " kills: " + tally);
  }

  private String killAndCompare(long seed, double moment) throws IOException, InterruptedException {
    try (Tealrun con = connect(workspace)) {
      long start = con.history("t", 1).get(0).version();
      List<Row> before = con.sql("FROM t").list(Row.class);
      List<String> acknowledged = runUntilKilled(seed, moment);

      List<RandomStep> steps = steps(seed);
      List<Row> expected = before;
      long version = start;
      for (int step = 0; step < acknowledged.size(); step++) {
        expected = steps.get(step).applyTo(expected);
        version = Math.max(version, RandomStep.Report.parse(acknowledged.get(step)).version());
      }
      RandomStep killed = steps.get(acknowledged.size());
      long landed = writesAfter(version, con);
      assertThat(landed).as("commits of %s", killed).isLessThan(2);
      expected = landed == 1 ? killed.applyTo(expected) : expected;

      assertThat(con.sql("FROM t").list(Row.class))
          .as("after %s", killed)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(replayed(before, start, con)).containsExactlyInAnyOrderElementsOf(expected);
      return killed.kind() + (landed == 1 ? " landed" : " did not");
    }
  }

  private List<String> runUntilKilled(long seed, double moment)
      throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory(workspace, "child");
    List<String> acknowledged = new ArrayList<>();
    long started = System.nanoTime();
    try (var child =
        ChildJvm.start(scratch, Child.class, workspace.toString(), Long.toString(seed))) {
      acknowledged.add(child.awaitLine());
      // On a fast machine or a busy one, this is time for a whole statement or more.
      long window = (System.nanoTime() - started) / 3;
      acknowledged.addAll(child.killAfter(Duration.ofNanos((long) (moment * window))));
    }
    LocalLocation.deleteTree(scratch);
    return acknowledged;
  }

  private static long writesAfter(long version, Tealrun con) {
    return con.history("t", 10).stream()
        .filter(
            entry ->
                entry.version() > version && !entry.operation().orElseThrow().equals("OPTIMIZE"))
        .count();
  }

  private static List<Row> replayed(List<Row> before, long version, Tealrun con) {
    record Change(long id, long stamp, boolean adds) {}
    List<Row> rows = new ArrayList<>(before);
    if (con.history("t", 1).get(0).version() > version) {
      for (Change change :
          con.sql(
                  "SELECT id, stamp, _change_type IN ('insert', 'update_postimage') AS adds FROM table_changes('t', ?) ORDER BY _commit_version, adds",
                  version + 1)
              .list(Change.class)) {
        var row = new Row(change.id(), change.stamp());
        assertThat(change.adds() ? rows.add(row) : rows.remove(row)).as("%s", change).isTrue();
      }
    }
    return rows;
  }

  private static List<RandomStep> steps(long seed) {
    return RandomStep.script(seed, STEPS).stream()
        .filter(step -> !LEFT_OUT.contains(step.kind()))
        .toList();
  }

  private static Tealrun connect(Path workspace) {
    return Tealrun.builder()
        .workspace(workspace)
        .lakehouse("kills")
        .threads(1)
        .compactAfter(4)
        .build();
  }

  /** Takes the steps of one seed until it is killed, and prints how each ended. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      Path workspace = Path.of(args[0]);
      try (Tealrun con = connect(workspace)) {
        for (RandomStep step : steps(Long.parseLong(args[1]))) {
          System.out.println(step.runOn(con, workspace.resolve("step.sql")).line());
        }
      }
    }
  }
}
