package io.tealrun.cli;

import static java.util.Objects.requireNonNull;

import io.tealrun.InvalidPipelineException;
import io.tealrun.PipelineFile;
import io.tealrun.Publish;
import io.tealrun.RunOptions;
import io.tealrun.RunReport;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import io.tealrun.Tealrun;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a pipeline file or a SQL script.")
final class RunCommand extends LakehouseCommand {
  @Parameters(paramLabel = "FILE", description = "The pipeline file or script.")
  @Nullable Path file;

  @Option(
      names = "--param",
      paramLabel = "K=V",
      description = "Give a parameter a value, overriding the file and its tasks.")
  Map<String, String> params = new LinkedHashMap<>();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Run up to N independent tasks at once.")
  int parallel = 1;

  @Option(names = "--changed-only", description = "Skip tasks that would repeat their last commit.")
  boolean changedOnly;

  @Option(names = "--resume", description = "Continue the last run, which did not finish.")
  boolean resume;

  @Option(names = "--dry-run", description = "Show what the run would change, and publish nothing.")
  boolean dryRun;

  @Option(names = "--full-refresh", description = "Load changes and batches again from the start.")
  boolean fullRefresh;

  @Option(
      names = "--select",
      paramLabel = "TASK",
      split = ",",
      description = "Run only these tasks. +TASK adds its upstream, TASK+ its downstream.")
  @Nullable List<String> selection;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Option(
      names = "--report",
      paramLabel = "OUT.html",
      description = "Write a report of the run, also if it fails.")
  @Nullable Path reportFile;

  @Option(
      names = "--report-rows",
      description = "Let the report show example rows, and the values that errors quote.")
  boolean reportRows;

  @Option(
      names = "--from-files",
      description = "FILE is a path in the lakehouse's Files, beside its task files.")
  boolean fromFiles;

  RunCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    try (var signals = new StopSignals(host.err())) {
      return run().succeeded() ? ExitCode.OK : signals.exitStatus().orElse(ExitCode.SOFTWARE);
    }
  }

  private RunResult run() throws IOException {
    if (!fromFiles) {
      return run(requireNonNull(file));
    }
    connection.putEnvironmentBeforeFile();
    try (var stored = new StoredPipeline()) {
      Path copy;
      try (Tealrun con = connection.connect()) {
        copy = stored.fetch(con.files(), requireNonNull(file));
      }
      return run(copy);
    }
  }

  private RunResult run(Path pipelineFile) throws IOException {
    PipelineFile loaded = PipelineFile.load(pipelineFile, params);
    Optional<RunReport> report = report();
    RunResult result;
    Progress progress =
        host.terminal() ? new LiveProgress(host.err()) : new PlainProgress(host.err());
    if (dryRun || loaded.pipeline().publish() == Publish.AT_END) {
      progress.showAsStaged();
    }
    try (progress;
        Tealrun con = connect(loaded, progress)) {
      result = con.run(loaded.pipeline(), options());
    }
    result.failure().flatMap(TaskResult::error).ifPresent(error -> host.error(error.getMessage()));
    try {
      if (json) {
        progress.tables().forEach(host.err()::print);
        host.printResult(result.toJson());
      } else {
        host.printResult(String.join("", progress.tables()) + Text.summary(result));
      }
    } finally {
      report.ifPresent(page -> page.write(result));
    }
    return result;
  }

  /** Whoever waits for the pipeline's notices is told of a connection that does not open, too. */
  private Tealrun connect(PipelineFile loaded, Progress progress) {
    try {
      return connection.connect(Optional.of(loaded), progress);
    } catch (TealrunException e) {
      if (!dryRun) {
        loaded.notifyFailure(e, progress);
      }
      throw e;
    }
  }

  private Optional<RunReport> report() {
    if (reportRows && reportFile == null) {
      throw new InvalidPipelineException("--report-rows needs --report OUT.html.");
    }
    return Optional.ofNullable(reportFile)
        .map(RunReport::to)
        .map(report -> reportRows ? report.withRows() : report);
  }

  private RunOptions options() {
    RunOptions options = RunOptions.DEFAULTS.parallel(parallel);
    if (selection != null) {
      // As from --select "$a,$b" with neither set, which is not meant to run every task.
      if (selection.isEmpty()) {
        throw new InvalidPipelineException(
            "--select names no task. To run them all, leave it out.");
      }
      options = options.select(selection.toArray(String[]::new));
    }
    if (changedOnly) {
      options = options.changedOnly();
    }
    if (dryRun) {
      options = options.dryRun();
    }
    if (fullRefresh) {
      options = options.fullRefresh();
    }
    return resume ? options.resume() : options;
  }
}
