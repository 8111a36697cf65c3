package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A process is killed during a run with {@code publish: at_end}, mostly while it publishes. The run
 * is then resumed or undone.
 */
@Tag("stress")
class KilledPublicationTest {
  private static final int KILLS = Integer.getInteger("tealrun.kills", 2);
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int TABLES = 8;

  @TempDir Path folder;

  @Test
  void resumingEndsAsAnUnbrokenRunAndUndoingAsNoRun() throws Exception {
    Map<String, List<String>> before;
    Map<String, List<String>> after;
    Path start = folder.resolve("start");
    try (Tealrun con = connect(start)) {
      con.run(pipeline(1, TABLES - 2)).orThrow();
      before = contents(con);
    }
    try (Tealrun con = connect(copy(start, "unbroken"))) {
      con.run(pipeline(2, TABLES)).orThrow();
      after = contents(con);
    }
    var random = new SplittableRandom(SEED);
    Map<String, Integer> tally = new TreeMap<>();
    for (int kill = 0; kill < KILLS; kill++) {
      Path workspace = copy(start, "kill" + kill);
      runUntilKilled(workspace, random);
      try (Tealrun con = connect(workspace)) {
        Map<String, List<String>> left = contents(con);
        boolean undoes = kill % 2 == 0;
        if (undoes) {
          con.undo("last");
          assertThat(contents(con)).isEqualTo(before);
          con.run(pipeline(2, TABLES)).orThrow();
        } else if (con.runs(1).get(0).status() != RunSummary.Status.SUCCEEDED) {
          con.run(pipeline(2, TABLES), RunOptions.DEFAULTS.resume()).orThrow();
        }
        assertThat(contents(con)).isEqualTo(after);
        String published = left.equals(before) ? "nothing" : left.equals(after) ? "all" : "part";
        tally.merge(published + (undoes ? " undone" : " resumed"), 1, Integer::sum);
      }
    }
    System.out.println(KILLS + " kills: " + tally);
  }

  private Path copy(Path workspace, String name) throws IOException {
    Path copy = Files.createDirectory(folder.resolve(name));
    PathUtils.copyDirectory(workspace, copy);
    return copy;
  }

  /**
   * The child prints a line as its run starts, and another for each table that it has published.
   */
  private void runUntilKilled(Path workspace, SplittableRandom random)
      throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory(folder, "child");
    try (var child = ChildJvm.start(scratch, Child.class, workspace.toString())) {
      int published = random.nextInt(5) == 0 ? 0 : random.nextInt(1, TABLES);
      for (int line = 0; line <= published; line++) {
        child.awaitLine();
      }
      child.killAfter(
          Duration.ofNanos(random.nextLong(published == 0 ? 2_000_000_000L : 10_000_000L)));
    }
  }

  private static Pipeline pipeline(int day, int tables) {
    List<Task> tasks = new ArrayList<>();
    for (int table = 0; table < tables; table++) {
      String rows = "SELECT range + %s AS id, %1$s AS day FROM range(3)".formatted(day);
      String name = "t" + table;
      tasks.add(
          switch (table % 4) {
            case 0 -> Task.sql(name, Mode.APPEND).query(rows);
            case 1 -> Task.sql(name, Mode.MERGE).query(rows).key("id");
            case 2 ->
                Task.sql(name, Mode.APPEND)
                    .query("SELECT id, day FROM changes('t%s')".formatted(table - 2));
            default -> Task.sql(name, Mode.OVERWRITE).query("FROM t" + (table - 1));
          });
    }
    tasks.add(3, Task.sql("today", Mode.VIEW).query("FROM t0 WHERE day = " + day));
    return Pipeline.of(tasks).named("daily").publish(Publish.AT_END);
  }

  private static Map<String, List<String>> contents(Tealrun con) {
    Map<String, List<String>> contents = new TreeMap<>();
    for (TableSummary table : con.tables()) {
      contents.put(
          table.name(),
          con.sql("SELECT id || ' ' || day FROM " + table.name() + " ORDER BY 1")
              .list(String.class));
    }
    return contents;
  }

  private static TealrunBuilder builder(Path workspace) {
    return Tealrun.builder().workspace(workspace).lakehouse("kills").threads(1);
  }

  private static Tealrun connect(Path workspace) {
    return builder(workspace).build();
  }

  /** Runs the second day, tells how far it has got, and waits to be killed. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      Path workspace = Path.of(args[0]);
      var listener =
          new RunListener() {
            @Override
            public void runStarted(List<Task> tasks) {
              System.out.println("started");
            }
          };
      new Thread(() -> watch(workspace.resolve("kills.Lakehouse/Tables/dbo"))).start();
      try (Tealrun con = builder(workspace).listener(listener).build()) {
        con.run(pipeline(2, TABLES)).orThrow();
      }
      System.in.readAllBytes();
    }

    private static void watch(Path tables) {
      for (int table = 0; table < TABLES; table++) {
        Path commit =
            tables.resolve(
                String.format(
                    Locale.ROOT, "t%d/_delta_log/%020d.json", table, table < TABLES - 2 ? 1 : 0));
        while (!Files.exists(commit)) {
          LockSupport.parkNanos(500_000);
        }
        System.out.println("published t" + table);
      }
    }
  }
}
