package io.tealrun.cli;

import io.tealrun.RestoreResult;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Make an earlier version of a table the newest again.")
final class RestoreCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

  @Option(
      names = "--version",
      paramLabel = "N",
      required = true,
      description = "A version that history lists.")
  long version;

  @Mixin final ConnectionOptions connection;
  private final Host host;

  RestoreCommand(Host host) {
    this.host = host;
    this.connection = new ConnectionOptions(host);
  }

  @Override
  public Integer call() throws IOException {
    if (version < 0) {
      throw connection.badUsage("--version must be at least 0.");
    }
    try (Tealrun con = connection.connect()) {
      RestoreResult result = con.restore(table, version);
      host.printResult(
          "Restored version "
              + version
              + " of "
              + result.table()
              + " as version "
              + result.version()
              + ".");
    }
    return ExitCode.OK;
  }
}
