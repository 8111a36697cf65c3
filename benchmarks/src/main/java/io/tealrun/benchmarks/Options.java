package io.tealrun.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(name = "benchmarks/run", showDefaultValues = true, sortOptions = false)
final class Options {
  final Path project =
      Path.of(System.getProperty("benchmarks.project", ".")).toAbsolutePath().normalize();

  @Option(names = "--only", split = ",", paramLabel = "ROW", description = "The rows to measure.")
  List<Work> only = new ArrayList<>(List.of(Work.values()));

  @Option(
      names = "--scale",
      description = "TPC-H's scale factor, and the factor of growth's sizes.")
  double scale = 1;

  @Option(names = "--rounds", description = "Rounds of the other rows.")
  int rounds = 3;

  @Option(
      names = "--large-rounds",
      description = "Rounds of the slowest work: large, onelake and growth's counts.")
  int largeRounds = 1;

  @Option(names = "--appends", description = "The length of the long history.")
  int appends = 5000;

  @Option(names = "--no-spark", description = "Leave Spark out.")
  boolean noSpark;

  @Option(
      names = "--python",
      description = "A Python that has deltalake and duckdb, to add delta-rs.")
  Optional<String> python = Optional.empty();

  @Option(names = "--folder", description = "Where data is generated and kept.")
  Path folder = project.resolve("benchmarks/target");

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  boolean allPositive() {
    return scale > 0 && rounds > 0 && largeRounds > 0 && appends > 0;
  }
}
