package io.tealrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Random tasks for the tables t0 and t1, and for tables and views made from them. Each starts with
 * the columns id, p, v and e, of which e may be renamed or dropped.
 */
final class RandomPipeline {
  /** SQL for all columns but those of a quarantine table that differ from run to run. */
  static final String REPEATABLE_COLUMNS =
      "COLUMNS(lambda c: c NOT IN ('_run_id', '_quarantined_at', '_batch_id'))";

  private static final List<String> TABLES = List.of("t0", "t1");

  private static final Check BAD_ROWS =
      Check.sql("FROM $result WHERE id % 3 = 0").onFailure(Check.OnFailure.QUARANTINE);

  final List<Task> tasks = new ArrayList<>();

  /** What e is called at the end, in the tables that still have it. */
  final Map<String, String> extra = new HashMap<>(Map.of("t0", "e", "t1", "e"));

  /** The tables that a task gives the key id. */
  final Set<String> keyed = new HashSet<>();

  private final Random random;
  private final Path folder;
  private final Set<String> mapped = new HashSet<>();

  RandomPipeline(Random random, Path folder) {
    this.random = random;
    this.folder = folder;
  }

  /** Makes the tables, with random features, and has their changes read once. */
  void prepare(Tealrun con) {
    for (String table : TABLES) {
      Map<String, String> properties = new HashMap<>();
      for (String feature : List.of("DeletionVectors", "ChangeDataFeed", "RowTracking")) {
        if (random.nextBoolean()) {
          properties.put("delta.enable" + feature, "true");
        }
      }
      if (random.nextBoolean()) {
        properties.put("delta.columnMapping.mode", "name");
        mapped.add(table);
      }
      ResultWriter writer =
          con.sql("SELECT *, id * 2 AS e FROM (" + rows() + ")").write().mode(Mode.OVERWRITE);
      for (Map.Entry<String, String> property : properties.entrySet()) {
        writer = writer.property(property.getKey(), property.getValue());
      }
      (random.nextBoolean() ? writer.partitionBy("p") : writer).saveAsTable(table);
    }
    con.run(List.of(follower("t0"))).orThrow();
  }

  void add() throws IOException {
    String table = TABLES.get(random.nextInt(TABLES.size()));
    String other = TABLES.get(random.nextInt(TABLES.size()));
    int n = tasks.size();
    String name = table + "__" + n;
    String condition = "id % 3 = " + random.nextInt(3);
    String rows = rows();
    tasks.add(
        switch (random.nextInt(22)) {
          case 0 ->
              sql(
                  name,
                  Mode.APPEND,
                  "SELECT id + %s AS id, p, v FROM %s WHERE %s"
                      .formatted(1000 << n, other, condition));
          case 1 -> sql(name, Mode.APPEND, fresh(n)).batchId("batch " + random.nextInt(2));
          case 2 -> {
            extra.remove(table);
            yield sql(
                name,
                Mode.OVERWRITE,
                random.nextBoolean() ? rows : "SELECT id, p, v FROM " + table);
          }
          case 3 -> {
            keyed.add(table);
            yield sql(name, Mode.MERGE, rows).key("id");
          }
          case 4 -> sql(name, Mode.REPLACE_WHERE, "FROM (" + rows + ") WHERE p = 1").where("p = 1");
          case 5 -> sql(random.nextBoolean() ? name : "made" + n, Mode.IGNORE, rows);
          case 6 ->
              script(
                  "UPDATE %s SET v = 'v%s' WHERE %s"
                      .formatted(table, random.nextInt(2), condition));
          case 7 -> script("DELETE FROM %s WHERE %s".formatted(table, condition));
          case 8 ->
              script(
                  "MERGE INTO %s t USING (%s) s ON t.id = s.id WHEN MATCHED AND s.p = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT (id, p, v) VALUES (s.id, s.p, s.v)"
                      .formatted(table, rows));
          case 9, 10 -> script("ALTER TABLE " + table + " " + alteration(table, n));
          case 11 ->
              script(
                  "CREATE OR REPLACE VIEW gold.v AS SELECT id, v FROM %s WHERE %s; CREATE OR REPLACE TABLE viewed AS FROM gold.v"
                      .formatted(table, condition));
          case 12 -> {
            Path landing = Files.createDirectories(folder.resolve("landing"));
            Files.writeString(landing.resolve(n + ".csv"), "id,p,v\n" + (500 + n) + ",1,file\n");
            yield sql("loaded__" + n, Mode.APPEND, "FROM read_csv($new_files)")
                .newFiles(landing + "/*.csv");
          }
          case 13 ->
              tasks.stream().anyMatch(task -> task.name().equals("of_" + table))
                  ? script("OPTIMIZE " + table)
                  : follower(table);
          case 14 -> {
            String batch = fresh(n);
            yield Task.java(
                "java" + n,
                task -> {
                  long count = task.sql("SELECT count(*) FROM " + other).value(Long.class);
                  task.sql("SELECT ?::BIGINT AS n", count)
                      .write()
                      .mode(Mode.OVERWRITE)
                      .saveAsTable("counted");
                  task.sql(batch)
                      .write()
                      .mode(Mode.APPEND)
                      .batchId("java " + n)
                      .saveAsTable("from_java");
                  return Outcome.success();
                });
          }
          case 15 ->
              Task.export("export" + n, "Files/out" + n + ".csv")
                  .query("SELECT id, v FROM " + table + " ORDER BY ALL");
          case 16 -> {
            extra.put(table, "e");
            yield script("RESTORE " + table + " TO VERSION AS OF 0");
          }
          case 17 -> events("history", Mode.SCD2, n);
          case 18 -> events("latest", Mode.MERGE, n).check(BAD_ROWS);
          case 19 ->
              sql("parts__" + n, Mode.APPEND, "SELECT id, p, v FROM " + table + " WHERE p = $k")
                  .check(BAD_ROWS)
                  .forEach("k", List.of(0, 1));
          case 20 ->
              sql(
                      name,
                      Mode.APPEND,
                      "SELECT id + %s AS id, p, v FROM (%s)".formatted(300 + 20 * n, rows))
                  .check(BAD_ROWS);
          default -> script("OPTIMIZE " + table);
        });
  }

  private String alteration(String table, int n) {
    String column = extra.get(table);
    if (column == null || !mapped.contains(table) || random.nextInt(3) == 0) {
      return "ADD COLUMN added" + n + " INT";
    } else if (random.nextBoolean()) {
      extra.remove(table);
      return "DROP COLUMN " + column;
    }
    extra.put(table, "renamed" + n);
    return "RENAME COLUMN " + column + " TO renamed" + n;
  }

  private static SqlTask follower(String table) {
    return sql(
        "of_" + table,
        Mode.APPEND,
        "SELECT id, v, _change_type AS type, _commit_version AS version FROM changes('"
            + table
            + "')");
  }

  /** Each task's events have a sequence of their own, which may be earlier than another's. */
  private SqlTask events(String table, Mode mode, int n) {
    return sql(
            table + "__" + n,
            mode,
            "SELECT *, %s AS seq FROM (%s)".formatted(100 * random.nextInt(3) + n, rows()))
        .key("id")
        .sequenceBy("seq")
        .deleteWhen("(id + seq) % 4 = 0");
  }

  private String rows() {
    int first = random.nextInt(6);
    return "SELECT range AS id, range %% 2 AS p, 'v' || range %% %s AS v FROM range(%s, %s)"
        .formatted(1 + random.nextInt(2), first, first + 4 + random.nextInt(6));
  }

  private static String fresh(int n) {
    return "SELECT %s::BIGINT AS id, 0::BIGINT AS p, 'fresh' AS v".formatted(100 + n);
  }

  private static SqlTask sql(String name, Mode mode, String query) {
    return Task.sql(name, mode).query(query);
  }

  private Task script(String sql) throws IOException {
    return Task.script(Files.writeString(folder.resolve("script" + tasks.size() + ".sql"), sql));
  }
}
