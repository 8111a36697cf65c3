package io.tealrun.benchmarks;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Publish;
import io.tealrun.Task;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A run that appends to 20 tables and publishes them at its end, beside 20 appends that commit at
 * once.
 */
final class PublishTables implements Comparison {
  private static final String STAGED = "staged and published";
  private static final String PLAIN = "a plain run";
  private static final String APPENDS = "20 small appends";
  private static final int TABLES = 20;
  private static final String ROWS =
      "SELECT id, concat('row ', id) AS label FROM range(100) AS r(id)";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Pipeline staged = pipeline("staged").publish(Publish.AT_END);
    Pipeline plain = pipeline("plain");
    List<Contender> contenders =
        List.of(
            appending(STAGED, scratch, "staged", () -> scratch.tealrun().run(staged).orThrow()),
            appending(PLAIN, scratch, "plain", () -> scratch.tealrun().run(plain).orThrow()),
            appending(
                APPENDS,
                scratch,
                "direct",
                () -> tables("direct").forEach(table -> scratch.write(ROWS, Mode.APPEND, table))));
    var rows =
        new Row.Maker(
            "Append to 20 tables with publish: at_end",
            Rounds.measure(contenders, 5, 3 * bench.options().rounds));
    return List.of(rows.beside(STAGED, APPENDS), rows.beside(STAGED, PLAIN));
  }

  private static Stream<String> tables(String prefix) {
    return IntStream.range(0, TABLES).mapToObj(number -> prefix + number);
  }

  private static Pipeline pipeline(String prefix) {
    return Pipeline.of(
            tables(prefix).map(table -> Task.sql(table, Mode.APPEND).query(ROWS)).toList())
        .named(prefix);
  }

  private static Contender appending(
      String name, Scratch scratch, String prefix, Contender.Step work) {
    return new Contender(
        name,
        run -> {
          double seconds = Contender.time(work);
          Checksum expected =
              scratch.checksum("(SELECT t.* FROM (%s) t, range(%s))".formatted(ROWS, run + 1));
          tables(prefix).forEach(table -> scratch.requireTable(table, expected));
          return seconds;
        });
  }
}
