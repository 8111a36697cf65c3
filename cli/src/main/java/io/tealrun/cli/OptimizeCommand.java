package io.tealrun.cli;

import io.tealrun.Task;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "optimize", description = "Merge a table's small files and purge its deleted rows.")
final class OptimizeCommand extends LakehouseCommand {
  @Mixin final UpkeepTarget target = new UpkeepTarget();

  @Option(
      names = "--sort-by",
      paramLabel = "COLUMN",
      split = ",",
      description = "Sort the rows by these columns. Default: the table's clustering columns.")
  List<String> sortBy = new ArrayList<>();

  OptimizeCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    if (target.isWildcard()) {
      UpkeepTarget.run(Task.optimize(target.text(), sortBy), connection, host);
      return ExitCode.OK;
    }
    try (Tealrun con = connection.connect()) {
      host.printResult(con.optimize(target.text(), sortBy).summary());
    }
    return ExitCode.OK;
  }
}
