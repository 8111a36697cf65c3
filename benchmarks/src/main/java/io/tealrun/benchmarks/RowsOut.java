package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;
import static io.tealrun.benchmarks.Scratch.scan;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Mode;
import io.tealrun.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All of lineitem to a file, by the command line and by an export. */
final class RowsOut implements Comparison {
  private static final String COPY = "bare COPY";
  private static final String COMMAND = "tealrun sql";
  private static final String EXPORT = "an export";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    scratch.write("FROM " + scan(bench.tpch().data("lineitem")), Mode.OVERWRITE, "lineitem");
    scratch.execute("CREATE VIEW lineitem AS FROM " + scan(scratch.tableFolder("lineitem")));
    Files.writeString(scratch.folder().resolve("everything.sql"), "FROM lineitem");

    String work = "Lineitem as %s, " + bench.scale(1);
    var csv = new Row.Maker(work.formatted("CSV"), timings(bench, scratch, "csv", COMMAND, EXPORT));
    var json = new Row.Maker(work.formatted("JSON"), timings(bench, scratch, "json", COMMAND));
    var parquet =
        new Row.Maker(work.formatted("Parquet"), timings(bench, scratch, "parquet", EXPORT));
    return List.of(
        csv.beside(COMMAND, COPY),
        json.beside(COMMAND, COPY),
        csv.beside(EXPORT, COPY),
        parquet.beside(EXPORT, COPY));
  }

  private static Map<String, Timing> timings(
      Bench bench, Scratch scratch, String format, String... ours) throws Exception {
    Checksum expected = scratch.checksum("lineitem");
    Path file = scratch.folder().resolve("out." + format);
    List<Contender> contenders = new ArrayList<>();
    for (String name : Stream.concat(Stream.of(COPY), Stream.of(ours)).toList()) {
      contenders.add(
          new Contender(
              name,
              run -> {
                double seconds = time(() -> write(bench, scratch, name, format, file));
                if (run == 0) {
                  require(expected, scratch.checksum(read(scratch, format, file)));
                }
                Files.delete(file);
                return seconds;
              }));
    }
    return Rounds.measure(contenders, 0, bench.options().rounds);
  }

  private static void write(Bench bench, Scratch scratch, String way, String format, Path file)
      throws Exception {
    switch (way) {
      case COPY ->
          scratch.execute(
              "COPY lineitem TO "
                  + string(file.toString())
                  + (format.equals("json") ? " (ARRAY true)" : ""));
      case EXPORT ->
          scratch.tealrun().run(List.of(Task.export("everything", file.toString()))).orThrow();
      default ->
          Child.runTo(
              file,
              bench.options().project.resolve("tealrun").toString(),
              "sql",
              "--workspace=" + scratch.folder(),
              "--lakehouse=" + Scratch.LAKEHOUSE,
              "--format=" + format,
              "--verbatim",
              "FROM lineitem");
    }
  }

  /** A comment may start with a hyphen, before which an export has put an apostrophe. */
  private static String read(Scratch scratch, String format, Path file) throws SQLException {
    String types =
        scratch.rows("DESCRIBE lineitem").stream()
            .map(column -> column.get(0) + ": " + string(column.get(1).toString()))
            .collect(joining(", ", ", columns = {", "}"));
    return "(SELECT * REPLACE (ltrim(l_comment, '''') AS l_comment) FROM read_%s(%s%s))"
        .formatted(format, string(file.toString()), format.equals("parquet") ? "" : types);
  }
}
