package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static java.util.stream.Collectors.joining;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Tealrun;
import io.tealrun.WriteResult;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How the time of a job grows with ten times the partitions, files, columns, batches or tasks. */
final class Growth implements Comparison {

  /** Sets a job up at one size, untimed. */
  private interface Job {
    Contender.Trial prepare(Scratch scratch, int size) throws Exception;
  }

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    var sizes = new Sizes(scratch, bench.options().scale, 1, bench.options().rounds);
    var once = new Sizes(scratch, bench.options().scale, 0, bench.options().largeRounds);
    var wide = new CountFiles(300);
    var narrow = new CountFiles(2);
    return List.of(
        sizes.row("An append that compacts", 40, "partitions", Growth::compact),
        once.row(wide.work(), 1_000, "files", wide::prepare),
        wide.peakMemory(),
        once.row(narrow.work(), 10_000, "files", narrow::prepare),
        narrow.peakMemory(),
        sizes.row("Point lookup", 500, "columns", Growth::lookUp),
        sizes.row("Optimize two files", 500, "columns", Growth::optimize),
        sizes.row("Skip the oldest batch", 40, "commits", Growth::skipBatch),
        sizes.row("Restore there and back", 40, "batch ids", Growth::restore),
        sizes.row("A named pipeline", 200, "skipped tasks", Growth::skipTasks));
  }

  /** Times a job at a size and at ten times it. */
  private record Sizes(Scratch scratch, double scale, int warmUps, int rounds) {
    Row row(String work, int size, String unit, Job job) throws Exception {
      int small = Math.max(2, (int) (size * scale));
      List<Contender> both = new ArrayList<>();
      for (int n : List.of(small, 10 * small)) {
        both.add(
            new Contender(String.format(Locale.ROOT, "%,d %s", n, unit), job.prepare(scratch, n)));
      }
      return new Row.Maker(work, Rounds.measure(both, warmUps, rounds))
          .beside(both.get(1).name(), both.get(0).name());
    }
  }

  private static Contender.Trial compact(Scratch scratch, int partitions) {
    return run -> {
      String table = "partitions_" + partitions + "_" + run;
      try (Tealrun con = scratch.builder().compactAfter(3).build()) {
        double last = 0;
        for (int append = 0; append < 4; append++) {
          last =
              time(
                  () ->
                      con.sql("SELECT range AS p, 1 AS n FROM range(" + partitions + ")")
                          .write()
                          .mode(Mode.APPEND)
                          .partitionBy("p")
                          .saveAsTable(table));
        }
        require(4L, con.history(table, 1).get(0).version());
        require(4 * partitions, con.sql("SELECT sum(n) FROM " + table).value(Integer.class));
        return last;
      }
    };
  }

  private static Contender.Trial lookUp(Scratch scratch, int columns) {
    String query = "SELECT c1 FROM " + wideTable(scratch, columns) + " WHERE c0 = 15";
    return run -> time(() -> require(16, scratch.tealrun().sql(query).value(Integer.class)));
  }

  private static Contender.Trial optimize(Scratch scratch, int columns) {
    String table = wideTable(scratch, columns);
    return run -> {
      double seconds = time(() -> require(2, scratch.tealrun().optimize(table).filesRemoved()));
      require(210, scratch.tealrun().sql("SELECT sum(c1) FROM " + table).value(Integer.class));
      scratch.tealrun().restore(table, 1);
      return seconds;
    };
  }

  /** Two files of ten rows. */
  private static String wideTable(Scratch scratch, int columns) {
    String table = "columns_" + columns;
    if (!Files.exists(scratch.tableFolder(table))) {
      String select =
          IntStream.range(0, columns)
              .mapToObj(column -> "range + " + column + " AS c" + column)
              .collect(joining(", ", "SELECT ", " FROM "));
      scratch.write(select + "range(0, 10)", Mode.APPEND, table);
      scratch.write(select + "range(10, 20)", Mode.APPEND, table);
    }
    return table;
  }

  private static Contender.Trial skipBatch(Scratch scratch, int batches) {
    String table = batchTable(scratch, batches);
    return run -> {
      // A new connection remembers nothing of the log.
      try (Tealrun con = scratch.builder().build()) {
        return time(() -> require(false, load(con, table, 0).committed()));
      }
    };
  }

  private static Contender.Trial restore(Scratch scratch, int batches) {
    String table = batchTable(scratch, batches);
    Tealrun con = scratch.tealrun();
    long last = con.history(table, 1).get(0).version();
    String count = "SELECT count(*) FROM " + table;
    return run -> {
      double there = time(() -> con.restore(table, 0));
      require(1, con.sql(count).value(Integer.class));
      double back = time(() -> con.restore(table, last));
      require(batches, con.sql(count).value(Integer.class));
      return there + back;
    };
  }

  /** One commit of one row for each batch. */
  private static String batchTable(Scratch scratch, int batches) {
    String table = "batches_" + batches;
    if (!Files.exists(scratch.tableFolder(table))) {
      IntStream.range(0, batches).forEach(batch -> load(scratch.tealrun(), table, batch));
    }
    return table;
  }

  private static WriteResult load(Tealrun con, String table, int batch) {
    return con.sql("SELECT " + batch + " AS n")
        .write()
        .mode(Mode.APPEND)
        .batchId("batch-" + batch)
        .saveAsTable(table);
  }

  /** Each task would create a table that is there already. */
  private static Contender.Trial skipTasks(Scratch scratch, int count) throws Exception {
    scratch.write("SELECT 1 AS n", Mode.IGNORE, "present");
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Files.writeString(scratch.folder().resolve("present__" + i + ".sql"), "SELECT 1 AS n");
      tasks.add(Task.sql("present__" + i, Mode.IGNORE));
    }
    Pipeline pipeline = Pipeline.of(tasks).named("tasks-" + count);
    return run ->
        time(
            () ->
                require(
                    (long) count,
                    scratch.tealrun().run(pipeline).tasks().stream()
                        .filter(task -> task.status() == TaskResult.Status.SKIPPED)
                        .count()));
  }
}
