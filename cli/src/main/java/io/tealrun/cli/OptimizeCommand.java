package io.tealrun.cli;

import io.tealrun.OptimizeResult;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "optimize", description = "Merge a table's small files and purge its deleted rows.")
final class OptimizeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

  @Mixin final ConnectionOptions connection;
  private final Host host;

  OptimizeCommand(Host host) {
    this.host = host;
    this.connection = new ConnectionOptions(host);
  }

  @Override
  public Integer call() throws IOException {
    try (Tealrun con = connection.connect()) {
      OptimizeResult result = con.optimize(table);
      host.printResult(
          result.committed()
              ? "Rewrote "
                  + Text.files(result.filesRemoved())
                  + " of "
                  + result.table()
                  + " as "
                  + result.filesAdded()
                  + ", version "
                  + result.version()
                  + "."
              : "Nothing to optimize in " + result.table() + ".");
    }
    return ExitCode.OK;
  }
}
