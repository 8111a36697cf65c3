package io.tealrun;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.tealrun.RandomStep.Ending;
import io.tealrun.RandomStep.Kind;
import io.tealrun.RandomStep.Report;
import io.tealrun.RandomStep.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes do random things to one table, which must end as if they had taken turns. */
@Tag("stress")
class RandomWritersTest {
  private static final int COMMITS = Integer.getInteger("tealrun.commits", 60);
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int WRITERS = 3;
  private static final int STEPS_PER_PROCESS = Math.min(COMMITS / 2, 150);

  private record Done(RandomStep step, Report report) {}

  /** What the table should hold at one version. */
  private record State(List<Row> rows, Set<Long> batches) {
    State after(RandomStep step) {
      boolean frees = step.kind() == Kind.OVERWRITE || step.kind() == Kind.TRUNCATE;
      Set<Long> held = new HashSet<>(frees ? Set.of() : batches);
      if (step.kind() == Kind.BATCH) {
        assertThat(held.add(step.stamp())).as("%s is a new batch", step).isTrue();
      }
      return new State(step.applyTo(rows), held);
    }
  }

  @TempDir Path workspace;
  private final List<ChildJvm> children = new ArrayList<>();
  private final List<Done> done = new ArrayList<>();
  private final Map<Long, RandomStep> commits = new HashMap<>();
  private final List<State> states = new ArrayList<>();
  private final Set<Long> versionsCompared = new HashSet<>();

  @AfterEach
  void stopWriters() {
    children.forEach(ChildJvm::close);
  }

  @Test
  void theTableEqualsAReplayOfItsCommits() throws Exception {
    try (Tealrun con = connect(workspace)) {
      con.sql("SELECT 0::BIGINT AS id, 0::BIGINT AS stamp")
          .write()
          .mode(Mode.OVERWRITE)
          .property("delta.enableDeletionVectors", "true")
          .saveAsTable("t");
      states.add(new State(List.of(new Row(0, 0)), Set.of()));
      var seeds = new SplittableRandom(SEED);
      while (commits.size() < COMMITS) {
        race(seeds.longs(WRITERS).toArray());
        List<HistoryEntry> history = con.history("t");
        replay(history);
        compareVersionsSinceLastVacuum(history, con);
      }
    }
    done.forEach(this::compareWhatItsWriterRead);
    done.stream()
        .filter(each -> each.report().ending() == Ending.SKIPPED)
        .forEach(this::assertNeedless);
    assertOnlyCommittedFilesAreLeft();
    System.out.printf(
        "%d versions, %d of them writes, %d compared: %s%n",
        states.size(),
        commits.size(),
        versionsCompared.size(),
        done.stream()
            .collect(
                groupingBy(
                    each -> each.step().kind() + " " + each.report().ending(),
                    TreeMap::new,
                    counting())));
  }

  /** Each writer counts up in a partition of its own, and in one that all share. */
  @Test
  void onlyWritersOfOnePartitionHoldEachOtherUp() throws Exception {
    try (Tealrun con = connect(workspace)) {
      con.sql("SELECT range AS p, 0 AS id, 0::BIGINT AS n FROM range(?)", WRITERS + 1)
          .write()
          .mode(Mode.APPEND)
          .partitionBy("p")
          .saveAsTable("t");
      List<Callable<long[]>> writers = new ArrayList<>();
      for (int writer = 0; writer < WRITERS; writer++) {
        int own = writer;
        writers.add(() -> countUp(own, new SplittableRandom(SEED + own)));
      }
      long[] expected = new long[WRITERS + 1];
      for (long[] counts : Concurrently.call(WRITERS, writers)) {
        Arrays.setAll(expected, partition -> expected[partition] + counts[partition]);
      }

      assertThat(con.sql("SELECT max(n) FROM t GROUP BY p ORDER BY p").list(Long.class))
          .containsExactlyElementsOf(Arrays.stream(expected).boxed().toList());
    }
  }

  /** How often it added one to each partition's greatest number. */
  private long[] countUp(int own, SplittableRandom random) {
    long[] counts = new long[WRITERS + 1];
    try (Tealrun con = connect(workspace)) {
      for (int step = 0; step < COMMITS / WRITERS; step++) {
        int partition = random.nextInt(4) == 0 ? WRITERS : own;
        ResultWriter next =
            con.sql("SELECT p, 0 AS id, max(n) + 1 AS n FROM t WHERE p = ? GROUP BY p", partition)
                .write();
        try {
          if (random.nextBoolean()) {
            con.sql(
                random.nextBoolean()
                    ? "UPDATE t SET n = n + 1 WHERE p = ?"
                    : "MERGE INTO t USING (SELECT ? AS p) s USING (p) WHEN MATCHED THEN UPDATE SET n = n + 1",
                partition);
            counts[partition]++;
            continue;
          }
          (switch (random.nextInt(3)) {
                case 0 -> next.mode(Mode.APPEND);
                case 1 -> next.mode(Mode.MERGE).key("p", "id");
                default -> next.mode(Mode.REPLACE_WHERE).where("p = " + partition);
              })
              .saveAsTable("t");
          counts[partition]++;
        } catch (ConcurrentWriteException gaveUp) {
          assertThat(partition).as("the partition of %s", gaveUp).isEqualTo(WRITERS);
        }
      }
    }
    return counts;
  }

  private void race(long[] seeds) throws IOException, InterruptedException {
    List<ChildJvm> writers = new ArrayList<>();
    for (long seed : seeds) {
      writers.add(
          ChildJvm.start(
              workspace,
              Child.class,
              workspace.toString(),
              Long.toString(seed),
              Integer.toString(STEPS_PER_PROCESS)));
    }
    children.addAll(writers);
    ChildJvm.releaseTogether(writers);
    for (int writer = 0; writer < seeds.length; writer++) {
      Iterator<String> lines = writers.get(writer).awaitSuccess().iterator();
      for (RandomStep step : RandomStep.script(seeds[writer], STEPS_PER_PROCESS)) {
        Report report = Report.parse(lines.next());
        done.add(new Done(step, report));
        if (report.ending() == Ending.COMMITTED) {
          assertThat(commits.put(report.version(), step))
              .as("another claim to %s", report)
              .isNull();
        }
      }
    }
  }

  /** Each new version is either a write that one process reported, or upkeep. */
  private void replay(List<HistoryEntry> newestFirst) {
    assertThat(Collections.max(commits.keySet())).isLessThan(newestFirst.size());
    for (int version = states.size(); version < newestFirst.size(); version++) {
      HistoryEntry entry = newestFirst.get(newestFirst.size() - 1 - version);
      RandomStep step = commits.get(entry.version());
      assertThat(entry.version()).isEqualTo(version);
      assertThat(entry.operation().orElseThrow())
          .as("%s by %s", entry, step)
          .matches(
              step == null
                  ? "OPTIMIZE|VACUUM START"
                  : "WRITE|MERGE|UPDATE|DELETE|TRUNCATE|SET TBLPROPERTIES");
      State before = states.get(version - 1);
      states.add(step == null ? before : before.after(step));
    }
  }

  private void compareVersionsSinceLastVacuum(List<HistoryEntry> newestFirst, Tealrun con) {
    for (HistoryEntry entry : newestFirst) {
      assertThat(rowsAt(entry.version(), con))
          .as("%s", entry)
          .containsExactlyInAnyOrderElementsOf(stateAt(entry.version()).rows());
      versionsCompared.add(entry.version());
      if (entry.operation().orElseThrow().startsWith("VACUUM")) {
        return;
      }
    }
  }

  private void compareWhatItsWriterRead(Done each) {
    Report report = each.report();
    if (report.digest().isPresent()) {
      List<Row> expected = stateAt(report.version()).rows();
      assertThat(report.digest())
          .as("%s should give %s", each, expected)
          .hasValue(digest(expected));
      versionsCompared.add(report.version());
    }
  }

  private State stateAt(long version) {
    return states.get(Math.toIntExact(version));
  }

  private static List<Row> rowsAt(long version, Tealrun con) {
    return con.sql("FROM t AT (VERSION => " + version + ")").list(Row.class);
  }

  private static int digest(List<Row> rows) {
    return rows.stream().map(Row::toString).sorted().toList().hashCode();
  }

  private void assertNeedless(Done skipped) {
    State seen = stateAt(skipped.report().version());
    if (skipped.step().kind() == Kind.BATCH) {
      assertThat(seen.batches()).as("%s", skipped).contains(skipped.step().stamp());
    } else {
      assertThat(skipped.step().applyTo(seen.rows())).as("%s", skipped).isEqualTo(seen.rows());
    }
  }

  private void assertOnlyCommittedFilesAreLeft() throws IOException {
    Path table = workspace.resolve("race.Lakehouse/Tables/dbo/t");
    Set<String> expected = new HashSet<>(Set.of("_delta_log", "_change_data"));
    var json = new ObjectMapper();
    for (int version = 0; version < states.size(); version++) {
      for (String line :
          Files.readAllLines(
              table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version)))) {
        JsonNode action = json.readTree(line);
        expected.add(action.at("/add/path").asText());
        expected.add(action.at("/cdc/path").asText().replace("_change_data/", ""));
        JsonNode vector = action.at("/add/deletionVector/pathOrInlineDv");
        if (vector.isTextual()) {
          expected.add("deletion_vector_" + Base85Codec.decodeUUID(vector.asText()) + ".bin");
        }
      }
    }
    try (Stream<Path> left = Files.walk(table)) {
      assertThat(
              left.skip(1)
                  .filter(path -> !path.startsWith(table.resolve("_delta_log")))
                  .map(path -> path.getFileName().toString())
                  .filter(name -> !expected.contains(name)))
          .as("files that no commit added")
          .isEmpty();
    }
  }

  private static Tealrun connect(Path workspace) {
    return Tealrun.builder()
        .workspace(workspace)
        .lakehouse("race")
        .threads(1)
        .compactAfter(12)
        .build();
  }

  /** Runs the script of one seed, and prints how each step ended. */
  static final class Child {
    private static final Pattern MISSING_FILE =
        Pattern.compile("(?i)No such file|No files found|may have been vacuumed|\\.bin is missing");

    private Child() {}

    public static void main(String[] args) throws IOException {
      try (Tealrun con = connect(Path.of(args[0]))) {
        Path script = Path.of(args[0], args[1] + ".sql");
        ChildJvm.awaitRelease();
        for (RandomStep step :
            RandomStep.script(Long.parseLong(args[1]), Integer.parseInt(args[2]))) {
          System.out.println(readBack(run(step, con, script), con).line());
        }
      }
    }

    private static Report run(RandomStep step, Tealrun con, Path script) throws IOException {
      try {
        return step.runOn(con, script);
      } catch (TealrunException e) {
        boolean blind = Set.of(Kind.APPEND, Kind.BATCH, Kind.OVERWRITE).contains(step.kind());
        if (!blind && String.valueOf(e.getMessage()).contains("Other writers changed")) {
          return Report.of(Ending.GAVE_UP);
        } else if (!blind && isMissingFile(e)) {
          return Report.of(Ending.FILES_VACUUMED);
        }
        throw e;
      }
    }

    private static Report readBack(Report report, Tealrun con) {
      if (report.ending() != Ending.COMMITTED) {
        return report;
      }
      try {
        return new Report(
            report.ending(),
            report.version(),
            OptionalInt.of(digest(rowsAt(report.version(), con))));
      } catch (TealrunException e) {
        if (!isMissingFile(e)) {
          throw e;
        }
        return report;
      }
    }

    /** A vacuum that retains nothing may take the files of a version that is being read. */
    private static boolean isMissingFile(TealrunException e) {
      return MISSING_FILE.matcher(String.valueOf(e.getMessage())).find();
    }
  }
}
