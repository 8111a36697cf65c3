package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.TEALRUN;
import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;

import io.tealrun.Mode;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.storage.LocalLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** A run of {@code new_files} that finds nothing new, beside listing the files that it looks at. */
final class QuietNewFiles implements Comparison {
  private static final String LISTING = "listing them with sizes and times";
  private static final String ONE_NEW = "tealrun with one new file";
  private static final int FILES = 100_000;

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Path landing = Files.createDirectory(scratch.folder().resolve("landing"));
    for (int file = 0; file < FILES; file++) {
      Files.writeString(landing.resolve("orders-" + file + ".txt"), String.valueOf(file));
    }
    List<Task> tasks =
        List.of(
            Task.sql("orders", Mode.APPEND)
                .query("SELECT content::BIGINT AS id FROM read_text($new_files)")
                .newFiles(landing + "/*.txt"));
    Supplier<TaskResult> load = () -> scratch.tealrun().run(tasks).orThrow().tasks().get(0);
    require((long) FILES, load.get().rowsWritten());

    List<Contender> contenders =
        List.of(
            new Contender(
                TEALRUN,
                run -> time(() -> require(TaskResult.Status.SKIPPED, load.get().status()))),
            new Contender(
                LISTING,
                run ->
                    time(() -> require(true, new LocalLocation(landing).list().size() >= FILES))),
            new Contender(
                ONE_NEW,
                run -> {
                  Files.writeString(landing.resolve("late-" + run + ".txt"), "0");
                  return time(() -> require(1L, load.get().rowsWritten()));
                }));
    var rows =
        new Row.Maker(
            "A quiet run over 100,000 loaded files",
            Rounds.measure(contenders, 2, bench.options().rounds));
    return List.of(rows.beside(TEALRUN, LISTING), rows.beside(ONE_NEW, TEALRUN));
  }
}
