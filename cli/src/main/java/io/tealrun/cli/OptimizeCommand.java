package io.tealrun.cli;

import io.tealrun.OptimizeResult;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "optimize", description = "Merge a table's small files and purge its deleted rows.")
final class OptimizeCommand extends LakehouseCommand {
  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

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
    try (Tealrun con = connection.connect()) {
      OptimizeResult result = con.optimize(table, sortBy);
      String files = Text.count(result.filesRemoved(), "file");
      host.printResult(
          result.committed()
              ? "Rewrote %s of %s as %s, version %s."
                  .formatted(files, result.table(), result.filesAdded(), result.version())
              : "Nothing to optimize in " + result.table() + ".");
    }
    return ExitCode.OK;
  }
}
