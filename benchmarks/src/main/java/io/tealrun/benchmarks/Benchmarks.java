package io.tealrun.benchmarks;

import io.tealrun.tpch.TpchFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Runs every comparison on TPC-H. Arguments: {@code [SCALE [ROUNDS [FOLDER]]]}. */
public final class Benchmarks {
  private static final List<Comparison> COMPARISONS = List.of(new OverwriteLineitem());

  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 7;
    Path folder =
        Path.of(args.length > 2 ? args[2] : System.getProperty("benchmarks.folder", "target"));
    if (args.length > 3 || !(scale > 0) || rounds < 1) {
      System.err.println("Usage: benchmarks/run [SCALE [ROUNDS [FOLDER]]], with numbers above 0");
      System.exit(2);
    }

    TpchFolder tpch = TpchFolder.write(folder, scale);
    System.out.printf(
        Locale.ROOT,
        "TPC-H scale %s, %d rounds, %d cores, Java %s%nPipeline: %s%n",
        scale,
        rounds,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        tpch.path().resolve("pipeline.yaml"));
    for (Comparison comparison : COMPARISONS) {
      try (Scratch scratch = new Scratch(tpch.path())) {
        print(comparison.title(), Rounds.measure(comparison.contenders(tpch, scratch), rounds));
      }
    }
  }

  private static void print(String title, List<Timing> timings) {
    System.out.printf("%n%-24s %9s %9s %9s %7s%n", title, "median", "fastest", "slowest", "ratio");
    for (Timing timing : timings) {
      System.out.printf(
          Locale.ROOT,
          "  %-22s %7.3f s %7.3f s %7.3f s %7.2f%n",
          timing.name(),
          timing.median(),
          timing.fastest(),
          timing.slowest(),
          timing.median() / timings.get(0).median());
    }
  }
}
