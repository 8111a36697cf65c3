package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.time;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a Java task adds to a fresh process, on the README's sample. */
final class SampleWithJava implements Comparison {
  private static final String WITH = "with its Java task";
  private static final String WITHOUT = "without";

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    Path project = bench.options().project;
    List<String> run =
        List.of(
            project.resolve("tealrun").toString(),
            "run",
            project.resolve("sample-sql/pipeline.yaml").toString(),
            "--workspace=" + scratch.folder());
    List<String> sqlOnly = new ArrayList<>(run);
    sqlOnly.add("--select=orders,sales__initial,sales__incremental,monthly_revenue");

    List<Contender> contenders =
        List.of(
            new Contender(WITH, round -> launch(scratch, run)),
            new Contender(WITHOUT, round -> launch(scratch, sqlOnly)));
    return List.of(
        new Row.Maker(
                "Fresh process, the README's sample",
                Rounds.measure(contenders, 1, 3 * bench.options().rounds))
            .beside(WITH, WITHOUT));
  }

  private static double launch(Scratch scratch, List<String> command) throws Exception {
    return time(() -> Child.run(scratch.folder(), command.toArray(String[]::new)));
  }
}
