package io.tealrun.cli;

import io.tealrun.RestoreResult;
import io.tealrun.Tealrun;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Make an earlier version of a table the newest again.")
final class RestoreCommand extends LakehouseCommand {
  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

  @Option(
      names = "--version",
      paramLabel = "N",
      required = true,
      description = "A version that history lists.")
  long version;

  RestoreCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    connection.requireAtLeast(0, "--version", version);
    try (Tealrun con = connection.connect()) {
      RestoreResult result = con.restore(table, version);
      host.printResult(
          "Restored version %s of %s as version %s."
              .formatted(version, result.table(), result.version()));
    }
    return ExitCode.OK;
  }
}
