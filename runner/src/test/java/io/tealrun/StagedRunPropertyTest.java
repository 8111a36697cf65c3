package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.RunResult.Publishing;
import io.tealrun.internal.kinds.CutPublication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random pipelines plainly in one lakehouse, and staged in its twin. For a longer run, set
 * {@code tealrun.staged.seeds}, and {@code tealrun.staged.first} to start at another seed.
 */
class StagedRunPropertyTest {
  @RegisterExtension final TestLake lake = new TestLake();

  static IntStream seeds() {
    int first = Integer.getInteger("tealrun.staged.first", 0);
    return IntStream.range(first, first + Integer.getInteger("tealrun.staged.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aStagedRunEndsAsAPlainOneOrChangesNothing(int seed) throws IOException {
    var random = new Random(new SplittableRandom(seed).nextLong());
    var made = new RandomPipeline(random, lake.folder());
    made.prepare(lake.con());
    for (int i = 0; i < 8; i++) {
      made.add();
    }
    Path twin = lake.folder().resolve("twin.Lakehouse");
    copy(lake.folder().resolve("test.Lakehouse"), twin);
    Tealrun staged = lake.connect(builder -> builder.lakehouse("twin"));
    RunOptions options = RunOptions.DEFAULTS.parallel(1 + random.nextInt(3));
    Map<String, List<Map<String, @Nullable Object>>> before = rows(staged);
    Map<Path, String> files = filesIn(twin);
    List<Path> tree = treeOf(twin);

    lake.con().run(Pipeline.of(made.tasks).named("p")).orThrow();

    RunResult dry = staged.run(Pipeline.of(made.tasks).named("p"), options.dryRun()).orThrow();
    assertThat(filesIn(twin)).isEqualTo(files);
    assertThat(treeOf(twin)).isEqualTo(tree);
    checkCounts(dry, made, before, rows(lake.con()));

    assertThat(staged.run(atEnd(made, task -> Outcome.failure("on purpose")), options).publishing())
        .isEqualTo(Publishing.NOT_PUBLISHED);
    Map<Path, String> left = filesIn(twin);
    // The failed run has added to the run log, and changed nothing else.
    left.keySet()
        .removeIf(
            file ->
                file.startsWith(twin.resolve("Files/.tealrun/runs")) && !files.containsKey(file));
    assertThat(left).isEqualTo(files);

    var cuts = new AtomicInteger(seed % 3);
    Pipeline pipeline =
        atEnd(
            made,
            task -> {
              if (cuts.getAndDecrement() > 0) {
                CutPublication.before(task, random::nextInt);
              }
              return Outcome.success();
            });
    RunResult result = staged.run(pipeline, options);
    for (int cut = 0; cut < seed % 3; cut++) {
      assertThat(result.publishing())
          .as("%s", result.failure())
          .isEqualTo(Publishing.PARTLY_PUBLISHED);
      result = staged.run(pipeline, options.resume());
    }
    assertThat(result.orThrow().publishing()).isEqualTo(Publishing.PUBLISHED);
    // A Java task that was cut short runs again, and so overwrites its table twice.
    assertThat(state(lake.connect(builder -> builder.lakehouse("twin")), seed % 3 == 0))
        .isEqualTo(state(lake.con(), seed % 3 == 0));
  }

  private static Pipeline atEnd(RandomPipeline made, JavaTask last) {
    return Pipeline.of(
            Stream.concat(made.tasks.stream(), Stream.of(Task.java("last", last))).toList())
        .named("p")
        .publish(Publish.AT_END);
  }

  private static void checkCounts(
      RunResult dry,
      RandomPipeline made,
      Map<String, List<Map<String, @Nullable Object>>> before,
      Map<String, List<Map<String, @Nullable Object>>> after) {
    after.forEach(
        (table, rows) -> {
          List<Map<String, @Nullable Object>> old = before.getOrDefault(table, List.of());
          Set<String> columns =
              Stream.concat(rows.stream(), old.stream())
                  .findFirst()
                  .map(Map::keySet)
                  .orElse(Set.of());
          List<Map<String, @Nullable Object>> gained = new ArrayList<>(rows);
          List<Map<String, @Nullable Object>> lost = new ArrayList<>();
          for (Map<String, @Nullable Object> row : old) {
            Map<String, @Nullable Object> inNewColumns = new HashMap<>();
            columns.forEach(
                column ->
                    inNewColumns.put(
                        column, row.get(column.equals(made.extra.get(table)) ? "e" : column)));
            if (!gained.remove(inNewColumns)) {
              lost.add(inNewColumns);
            }
          }
          ChangedRows counts =
              dry.differences().stream()
                  .filter(found -> found.name().equals("dbo." + table))
                  .findFirst()
                  .map(found -> found.rows().orElseThrow(() -> found.problem().orElseThrow()))
                  .orElse(ChangedRows.NONE);
          assertThat(counts.inserted() + counts.updated())
              .as("gained by %s", table)
              .isEqualTo(gained.size());
          assertThat(counts.deleted() + counts.updated())
              .as("lost by %s", table)
              .isEqualTo(lost.size());
          if (made.keyed.contains(table)) {
            List<@Nullable Object> ids = new ArrayList<>();
            lost.forEach(row -> ids.add(row.get("id")));
            gained.forEach(row -> ids.remove(row.get("id")));
            assertThat(counts.deleted()).as("removed from %s", table).isEqualTo(ids.size());
          }
        });
  }

  private static Map<String, List<Map<String, @Nullable Object>>> rows(Tealrun con) {
    Map<String, List<Map<String, @Nullable Object>>> rows = new TreeMap<>();
    con.sql("SELECT name FROM (SHOW TABLES)")
        .list(String.class)
        .forEach(
            table ->
                rows.put(
                    table,
                    con.sql(
                            "SELECT "
                                + RandomPipeline.REPEATABLE_COLUMNS
                                + " FROM "
                                + table
                                + " ORDER BY ALL")
                        .maps()));
    return rows;
  }

  private static List<Object> state(Tealrun con, boolean withHistory) {
    var rows = rows(con);
    List<Object> state =
        new ArrayList<>(List.of(rows, con.tables().stream().map(TableSummary::name).toList()));
    for (String table : rows.keySet()) {
      state.add(con.sql("DESCRIBE " + table).maps());
      if (withHistory || !table.equals("counted")) {
        con.history(table)
            .forEach(
                entry ->
                    state.add(
                        List.of(
                            table,
                            entry.version(),
                            entry.operation(),
                            entry.rows(),
                            entry.task())));
      }
    }
    for (String table : List.of("t0", "t1")) {
      state.add(
          con.sql(
                  "SELECT id, p, v, _change_type, _commit_version FROM table_changes('"
                      + table
                      + "', 0) ORDER BY ALL")
              .maps());
    }
    con.files().list("").forEach(file -> state.add(file + con.files().readString(file)));
    return state;
  }

  private static Map<Path, String> filesIn(Path folder) throws IOException {
    Map<Path, String> files = new TreeMap<>();
    for (Path file : treeOf(folder)) {
      if (Files.isRegularFile(file)) {
        files.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
      }
    }
    return files;
  }

  private static List<Path> treeOf(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.sorted().toList();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path path : treeOf(from)) {
      Files.copy(
          path, to.resolve(from.relativize(path).toString()), StandardCopyOption.COPY_ATTRIBUTES);
    }
  }
}
