package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A process loads numbered batches without pause, each followed by a checkpoint and a compaction,
 * so a kill at a random time falls somewhere inside a write.
 */
@Tag("stress")
class KilledWriterTest {
  private static final int KILLS = Integer.getInteger("tealrun.kills", 3);
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int ROWS = 100;
  private static final Pattern FILE_PATH = Pattern.compile("\"path\":\"([^\"]+)\"");

  /** How far the killed write had come, judged by what it left. */
  private enum Reached {
    NO_FILES_YET,
    STAGING,
    COMMITTING,
    COMMITTED_BEFORE_CHECKPOINT,
    COMMITTED_BEFORE_COMPACTION,
    COMMITTED_AND_COMPACTED
  }

  @TempDir Path workspace;
  private int nextBatch;

  @Test
  void theTableIsWholeAndARetryLeavesOneCopy() throws Exception {
    try (Tealrun con = connect(workspace)) {
      load(con, nextBatch++);
    }
    var random = new SplittableRandom(SEED);
    Map<Reached, Integer> tally = new EnumMap<>(Reached.class);
    for (int kill = 1; kill <= KILLS; kill++) {
      tally.merge(killAndRetry(random.nextDouble()), 1, Integer::sum);
      System.out.println(kill + " kills: " + tally);
    }
  }

  private Reached killAndRetry(double moment) throws IOException, InterruptedException {
    Set<String> earlierLeftovers = leftovers();
    List<String> acknowledged = new ArrayList<>();
    Path scratch = Files.createTempDirectory(workspace, "child");
    long started = System.nanoTime();
    try (var child =
        ChildJvm.start(scratch, Child.class, workspace.toString(), Integer.toString(nextBatch))) {
      acknowledged.add(child.awaitLine());
      // On a fast machine or a busy one, this is time for a whole write or more.
      long window = (System.nanoTime() - started) / 3;
      acknowledged.addAll(child.killAfter(Duration.ofNanos((long) (moment * window))));
    }
    LocalLocation.deleteTree(scratch);
    int killedBatch = nextBatch + acknowledged.size();
    long oldVersion = Long.parseLong(acknowledged.get(acknowledged.size() - 1));
    nextBatch = killedBatch + 1;

    try (Tealrun con = connect(workspace)) {
      List<HistoryEntry> since =
          con.history("t", 4).stream().filter(entry -> entry.version() > oldVersion).toList();
      long writes = since.stream().filter(entry -> !isCompaction(entry)).count();
      assertThat(writes).as("writes among %s", since).isLessThan(2);
      boolean landed = writes == 1;
      assertHoldsOnce(con, landed ? killedBatch + 1 : killedBatch);
      Reached reached = landed ? afterCommit(since.get(0)) : beforeCommit(earlierLeftovers);

      assertThat(load(con, killedBatch).committed())
          .as("the retry after %s", reached)
          .isEqualTo(!landed);
      assertHoldsOnce(con, killedBatch + 1);
      return reached;
    }
  }

  private static void assertHoldsOnce(Tealrun con, int batches) {
    long[] ids =
        con.sql("SELECT id FROM t ORDER BY id").list(Long.class).stream()
            .mapToLong(id -> id)
            .toArray();
    assertThat(ids).isEqualTo(LongStream.range(0, (long) batches * ROWS).toArray());
  }

  private Reached beforeCommit(Set<String> earlierLeftovers) throws IOException {
    Set<String> left = leftovers();
    left.removeAll(earlierLeftovers);
    if (left.stream().anyMatch(name -> name.endsWith(".parquet"))) {
      return Reached.COMMITTING;
    }
    return left.isEmpty() ? Reached.NO_FILES_YET : Reached.STAGING;
  }

  private Reached afterCommit(HistoryEntry newest) {
    if (isCompaction(newest)) {
      return Reached.COMMITTED_AND_COMPACTED;
    }
    String checkpoint =
        String.format(Locale.ROOT, "_delta_log/%020d.checkpoint.parquet", newest.version());
    return Files.exists(table().resolve(checkpoint))
        ? Reached.COMMITTED_BEFORE_COMPACTION
        : Reached.COMMITTED_BEFORE_CHECKPOINT;
  }

  private static boolean isCompaction(HistoryEntry entry) {
    return entry.operation().orElseThrow().equals("OPTIMIZE");
  }

  /** What is in the table's folder that no commit added. */
  private Set<String> leftovers() throws IOException {
    Set<String> names;
    try (Stream<Path> files = Files.list(table())) {
      names =
          files
              .map(file -> file.getFileName().toString())
              .collect(Collectors.toCollection(HashSet::new));
    }
    try (DirectoryStream<Path> commits =
        Files.newDirectoryStream(table().resolve("_delta_log"), "*.json")) {
      for (Path commit : commits) {
        FILE_PATH
            .matcher(Files.readString(commit))
            .results()
            .forEach(path -> names.remove(path.group(1)));
      }
    }
    return names;
  }

  private Path table() {
    return workspace.resolve("kills.Lakehouse/Tables/dbo/t");
  }

  private static Tealrun connect(Path workspace) {
    return Tealrun.builder()
        .workspace(workspace)
        .lakehouse("kills")
        .threads(1)
        .compactAfter(1)
        .build();
  }

  private static WriteResult load(Tealrun con, long batch) {
    return con.sql("SELECT range AS id FROM range(?, ?)", batch * ROWS, (batch + 1) * ROWS)
        .write()
        .mode(Mode.APPEND)
        .batchId("batch-" + batch)
        .property("delta.checkpointInterval", "1")
        .saveAsTable("t");
  }

  /** Loads batches until it is killed, and prints the version of each. The first warms it up. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (Tealrun con = connect(Path.of(args[0]))) {
        // Printing fails once the test is gone.
        for (long batch = Long.parseLong(args[1]); !System.out.checkError(); batch++) {
          System.out.println(load(con, batch).version());
        }
      }
    }
  }
}
