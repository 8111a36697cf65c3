package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files keep arriving while runs overlap, fail and are killed. Each must end up loaded once. */
class RandomNewFilesTest {
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int STEPS = Integer.getInteger("tealrun.steps", 30);
  private static final int KILLS = Integer.getInteger("tealrun.kills", 2);
  private static final int MACHINES = 3;

  @TempDir Path workspace;
  private final AtomicInteger landed = new AtomicInteger();

  @Test
  void overlappingRunsWithFailuresRestoresAndUpkeep() throws Exception {
    land(workspace, landed.getAndIncrement());
    assertEachLoadedOnce(1);
    var random = new SplittableRandom(SEED);
    List<Callable<Void>> machines = new ArrayList<>();
    for (int machine = 0; machine < MACHINES; machine++) {
      Path mount =
          Files.createSymbolicLink(workspace.resolve("mount" + machine), landing(workspace));
      SplittableRandom own = random.split();
      machines.add(
          () -> {
            try (Tealrun con = connect(workspace)) {
              for (int step = 0; step < STEPS; step++) {
                step(con, load(mount), own);
              }
            }
            return null;
          });
    }

    Concurrently.call(MACHINES, machines);

    assertEachLoadedOnce(landed.get());
  }

  private void step(Tealrun con, SqlTask load, SplittableRandom random) throws IOException {
    land(workspace, landed.getAndIncrement());
    switch (random.nextInt(10)) {
      case 0 -> con.run(List.of(load.check(Check.sql("FROM $result"))));
      case 1, 2 -> con.run(List.of(load.timeout(Duration.ofMillis(random.nextLong(1, 100)))));
      case 3 -> con.restore("t", random.nextLong(con.history("t", 1).get(0).version() + 1));
      case 4 -> con.vacuum("t");
      case 5 -> land(workspace, 0);
      default ->
          con.run(List.of(load))
              .failure()
              .flatMap(TaskResult::error)
              .ifPresent(error -> assertThat(mayFail(error)).as("%s", error).isTrue());
    }
    assertThat(con.sql("SELECT n FROM t").list(Integer.class)).doesNotHaveDuplicates();
  }

  private static boolean mayFail(TealrunException error) {
    return error instanceof ConcurrentWriteException
        || String.valueOf(error.getMessage()).contains("/0.csv changed while it was being read");
  }

  @Test
  void aKilledProcess() throws Exception {
    var random = new SplittableRandom(SEED);
    int files = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      Path scratch = Files.createTempDirectory(workspace, "child");
      try (var child =
          ChildJvm.start(scratch, Child.class, workspace.toString(), Integer.toString(files))) {
        child.awaitLine();
        child.killAfter(Duration.ofMillis(random.nextLong(300)));
      }
      while (Files.exists(landing(workspace).resolve(files + ".csv"))) {
        files++;
      }
      assertEachLoadedOnce(files);
    }
  }

  private void assertEachLoadedOnce(int files) {
    try (Tealrun con = connect(workspace)) {
      con.run(List.of(load(landing(workspace)))).orThrow();
      assertThat(con.sql("SELECT n FROM t ORDER BY n").list(Integer.class))
          .isEqualTo(IntStream.range(0, files).boxed().toList());
    }
  }

  private static Path landing(Path workspace) {
    return workspace.resolve("landing");
  }

  private static void land(Path workspace, int n) throws IOException {
    Path whole = Files.writeString(Files.createTempFile(workspace, "", ""), "n\n" + n + "\n");
    Path folder = Files.createDirectories(landing(workspace));
    Files.move(whole, folder.resolve(n + ".csv"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static Tealrun connect(Path workspace) {
    return Tealrun.builder().workspace(workspace).lakehouse("l").threads(1).compactAfter(4).build();
  }

  private static SqlTask load(Path folder) {
    return Task.sql("t", Mode.APPEND)
        .query("FROM read_csv($new_files)")
        .newFiles(folder + "/*.csv")
        .property("delta.checkpointInterval", "3");
  }

  /** Lands and loads numbered files until it is killed. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      Path workspace = Path.of(args[0]);
      try (Tealrun con = connect(workspace)) {
        for (int n = Integer.parseInt(args[1]); ; n++) {
          land(workspace, n);
          con.run(List.of(load(landing(workspace)))).orThrow();
          System.out.println(n);
        }
      }
    }
  }
}
