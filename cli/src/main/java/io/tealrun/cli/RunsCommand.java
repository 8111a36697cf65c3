package io.tealrun.cli;

import io.tealrun.RunSummary;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "runs", description = "List the lakehouse's runs, newest first.")
final class RunsCommand extends LakehouseCommand {
  private static final Listing<RunSummary> LISTING =
      new Listing<RunSummary>()
          .column("id", "VARCHAR", RunSummary::id)
          .column("pipeline", "VARCHAR", RunSummary::pipeline)
          .column("time", "TIMESTAMPTZ", RunSummary::started)
          .column("outcome", "VARCHAR", run -> Text.label(run.status()))
          .column("failed_task", "VARCHAR", RunSummary::failedTask)
          .column("undoes", "VARCHAR", RunSummary::undoes)
          .column("tables", "VARCHAR[]", RunSummary::tables);

  @Option(names = "--limit", paramLabel = "N", description = "Only the newest N runs.")
  int limit = Integer.MAX_VALUE;

  @Mixin final Output output;

  RunsCommand(Host host) {
    super(host);
    this.output = new Output(host);
  }

  @Override
  public Integer call() throws IOException {
    connection.requireAtLeast(1, "--limit", limit);
    try (Tealrun con = connection.connect()) {
      List<RunSummary> runs = con.runs(limit);
      if (runs.isEmpty()) {
        connection.requireLakehouse(con);
      }
      output.print(LISTING.of(con, runs), runs.size());
    }
    return ExitCode.OK;
  }
}
