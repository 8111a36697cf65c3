package io.tealrun.cli;

import static java.util.Objects.requireNonNull;

import io.tealrun.Finding;
import io.tealrun.PipelineFile;
import io.tealrun.Plan;
import io.tealrun.PlanPicture;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plan", description = "Show and check what a run would do, without running it.")
final class PlanCommand extends LakehouseCommand {
  enum Format {
    TEXT,
    JSON,
    DOT,
    SVG
  }

  @Parameters(paramLabel = "FILE", description = "The pipeline file or SQL script.")
  @Nullable Path file;

  @Option(
      names = "--param",
      paramLabel = "K=V",
      description = "Give a parameter a value, overriding the file and its tasks.")
  Map<String, String> params = new LinkedHashMap<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, dot or svg.")
  Format format = Format.TEXT;

  @Option(
      names = "--sql",
      description = "Show the SQL, with its parameters in place, in text or JSON.")
  boolean sql;

  PlanCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    PipelineFile loaded = PipelineFile.load(requireNonNull(file), params);
    Plan plan;
    try (Tealrun con = connection.connectIfNamed(loaded)) {
      plan = con.plan(loaded.pipeline());
    }
    var printer = new PlanPrinter(plan, sql);
    host.printResult(
        switch (format) {
          case TEXT -> printer.text();
          case JSON -> printer.json();
          case DOT -> PlanPicture.dot(plan);
          case SVG -> PlanPicture.svg(plan);
        });
    if (format != Format.TEXT) { // Standard output is then likely to go to a file.
      plan.tasks().stream()
          .flatMap(task -> task.findings().stream())
          .filter(finding -> finding.kind() == Finding.Kind.ERROR)
          .forEach(error -> host.error(error.message()));
    }
    return plan.sound() ? ExitCode.OK : ExitCode.USAGE;
  }
}
