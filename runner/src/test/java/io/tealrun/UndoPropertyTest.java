package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random pipelines run on two lakehouses. One undoes, redoes and repeats each run, and has to keep
 * agreeing with the other, which only runs it.
 */
class UndoPropertyTest {
  private static final int CASES = Integer.getInteger("tealrun.undoCases", 2);
  private static final long SEED = Long.getLong("tealrun.seed", 1);
  private static final int ROUNDS = 2;
  private static final int KINDS = 19;

  /** Cases take turns to end with scd2 and a quarantine, or with sequence_by and for_each. */
  private static final List<List<Integer>> WITH_STATE = List.of(List.of(10, 16), List.of(15, 17));

  private static final List<String> TABLES = List.of("a", "b");

  @RegisterExtension final TestLake lake = new TestLake();
  @RegisterExtension final TestLake model = new TestLake();

  static LongStream seeds() {
    return LongStream.range(SEED, SEED + CASES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void undoRestoresAndRunningAgainGivesWhatOneRunGives(long seed) throws IOException {
    var random = new SplittableRandom(seed);
    String property =
        List.of("delta.enableDeletionVectors", "delta.enableChangeDataFeed", "other")
            .get(random.nextInt(3));
    Tealrun con = lake.connect(builder -> builder.compactAfter(2));
    for (TestLake each : List.of(lake, model)) {
      for (String table : TABLES) {
        each.con()
            .sql("SELECT range AS id, 0::BIGINT AS v FROM range(4)")
            .write()
            .mode(Mode.OVERWRITE)
            .property(property, "true")
            .saveAsTable(table);
      }
    }
    List<Integer> kinds =
        Stream.concat(
                random.ints(3, 0, KINDS).boxed(), WITH_STATE.get(Math.floorMod(seed, 2)).stream())
            .toList();

    Deque<Map.Entry<String, Map<String, List<String>>>> standing = new ArrayDeque<>();
    for (int round = 0; round < ROUNDS; round++) {
      Files.writeString(
          lake.folder().resolve("in" + round + ".csv"), "id,v\n" + (50 + round) + ",1\n");
      Pipeline pipeline = pipeline(kinds, seed, round, random);
      Map<String, List<String>> before = contents(lake);
      RunResult expected = model.con().run(pipeline);
      RunResult first = con.run(pipeline);
      Map<String, List<String>> after = contents(lake);

      Optional<String> undo = con.undo(first.runId()).undoId();
      assertThat(contents(lake)).as("undone").isEqualTo(before);
      if (undo.isPresent()) {
        con.undo(undo.get());
        assertThat(contents(lake)).as("redone").isEqualTo(after);
        con.undo("last");
      }
      RunResult again = con.run(pipeline);
      assertThat(again.failure().map(TaskResult::name))
          .as("%s", again.failure())
          .isEqualTo(expected.failure().map(TaskResult::name));
      assertThat(contents(lake)).as("run again").isEqualTo(contents(model));
      standing.push(Map.entry(again.runId(), before));
    }
    for (var run : standing) {
      con.undo(run.getKey());
      assertThat(contents(lake)).as("undone backwards").isEqualTo(run.getValue());
    }
  }

  /** The tasks keep their names and tables from round to round, so their state matters. */
  private Pipeline pipeline(List<Integer> kinds, long seed, int round, SplittableRandom random)
      throws IOException {
    boolean atEnd = random.nextBoolean();
    var tables = new SplittableRandom(~seed);
    List<Task> tasks = new ArrayList<>();
    for (int kind : kinds) {
      tasks.add(
          task(kind, "t" + tasks.size(), TABLES.get(tables.nextInt(TABLES.size())), round, random));
    }
    if (random.nextInt(3) == 0) {
      tasks.add(
          random.nextInt(tasks.size() + 1),
          Task.sql("failing", Mode.APPEND).query("SELECT error('no') AS x"));
    }
    Pipeline pipeline =
        Pipeline.of(tasks)
            .publish(atEnd && !kinds.contains(KINDS - 1) ? Publish.AT_END : Publish.EACH_TASK);
    return random.nextBoolean() ? pipeline.named("p") : pipeline;
  }

  private Task task(int kind, String name, String table, int round, SplittableRandom random)
      throws IOException {
    int id = random.nextInt(6);
    String row = "SELECT %s::BIGINT AS id, %s::BIGINT AS v".formatted(id, random.nextInt(100));
    return switch (kind) {
      case 0 -> Task.sql(name, Mode.APPEND).table(table).query(row);
      case 1 -> Task.sql(name, Mode.OVERWRITE).table(table).query(row);
      case 2 -> Task.sql(name, Mode.MERGE).table(table).query(row).key("id");
      case 3 -> Task.sql(name, Mode.REPLACE_WHERE).table(table).query(row).where("id = " + id);
      case 4 -> Task.sql(name, Mode.IGNORE).query("FROM " + table);
      case 5 -> Task.sql(name, Mode.OVERWRITE).query("FROM " + table);
      case 6 -> Task.sql(name, Mode.VIEW).query(row);
      case 7 ->
          Task.sql(name, Mode.APPEND).table(table).query(row).batchId("b" + random.nextInt(2));
      case 8 ->
          Task.sql(name, Mode.APPEND)
              .table(table)
              .query("FROM read_csv($new_files)")
              .newFiles(lake.folder() + "/in*.csv");
      case 9 ->
          Task.sql(name, Mode.APPEND)
              .query(
                  "SELECT id, v, _change_type AS kind FROM changes('%s') WHERE id < 3"
                      .formatted(table));
      case 10 ->
          Task.sql(name, Mode.SCD2)
              .query(row + ", %s AS seq".formatted(round))
              .key("id")
              .sequenceBy("seq");
      case 11 ->
          script(
              name,
              "UPDATE %s SET v = v + 1 WHERE id <= %s; DELETE FROM %1$s WHERE id = %2$s"
                  .formatted(table, id));
      case 12 ->
          script(
              name,
              "ALTER TABLE %s ADD COLUMN %s_%s INT; ALTER TABLE %1$s SET TBLPROPERTIES ('round' = '%3$s')"
                  .formatted(table, name, round));
      case 13 ->
          script(
              name,
              "MERGE INTO %s t USING (%s) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v); OPTIMIZE %1$s"
                  .formatted(table, row));
      case 14 ->
          Task.java(
              name,
              task -> {
                task.sql(
                    "INSERT INTO %s BY NAME %s; CREATE OR REPLACE VIEW gold.%s AS %2$s"
                        .formatted(table, row, name));
                task.sql(row).write().mode(Mode.APPEND).saveAsTable(name);
                return Outcome.success();
              });
      case 15 ->
          Task.sql(name, Mode.MERGE)
              .query(
                  "SELECT range AS id, %s AS seq FROM range(%s)"
                      .formatted(10 * random.nextInt(3) + round, 2 + id))
              .key("id")
              .sequenceBy("seq")
              .deleteWhen("(id + seq) % 2 = 0");
      case 16 ->
          Task.sql(name, Mode.APPEND)
              .table(table)
              .query(row + " UNION ALL SELECT 9, NULL")
              .check(Check.notNull("v").onFailure(Check.OnFailure.QUARANTINE));
      case 17 ->
          Task.sql(name, Mode.APPEND)
              .query(
                  "SELECT id, v, _change_type AS kind FROM changes('"
                      + table
                      + "') WHERE id % 2 = $k")
              .forEach("k", List.of(0, 1));
      default ->
          script(
              name,
              "DROP TABLE IF EXISTS %s; ALTER TABLE %s RENAME TO %1$s; CREATE TABLE %2$s AS %s"
                  .formatted(name, table, row));
    };
  }

  private Task script(String name, String sql) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve(name + ".sql"), sql));
  }

  private static Map<String, List<String>> contents(TestLake lake) {
    Map<String, List<String>> contents = new TreeMap<>();
    for (TableSummary table : lake.con().tables()) {
      String name = table.schema() + "." + table.name();
      contents.put(
          name,
          lake.con()
              .sql(
                  "SELECT to_json(whole)::VARCHAR FROM (SELECT "
                      + RandomPipeline.REPEATABLE_COLUMNS
                      + " FROM "
                      + name
                      + ") whole ORDER BY 1")
              .list(String.class));
    }
    return contents;
  }
}
