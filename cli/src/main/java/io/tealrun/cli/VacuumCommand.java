package io.tealrun.cli;

import io.tealrun.Tealrun;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "vacuum",
    description = "Delete the files that no retained version of a table needs.")
final class VacuumCommand extends LakehouseCommand {
  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

  @Option(names = "--dry-run", description = "List the files, and delete nothing.")
  boolean dryRun;

  @Option(
      names = "--retain-hours",
      paramLabel = "N",
      description = "Keep the versions of the last N hours. Default: the table's retention.")
  @Nullable Integer retainHours;

  @Option(
      names = "--allow-short-retention",
      description = "Accept --retain-hours below the table's retention.")
  boolean allowShortRetention;

  @Option(
      names = "--erase-history",
      description = "Destroy every version but the newest, and all trace of deleted rows.")
  boolean eraseHistory;

  VacuumCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    connection.requireAtLeast(0, "--retain-hours", retainHours);
    try (Tealrun con = connection.connect()) {
      VacuumResult result = con.vacuum(table, options());
      if (dryRun) {
        for (String file : result.files()) {
          host.printResult(Text.printable(file));
        }
      }
      host.printResult(
          String.format(
              Locale.ROOT,
              "%s %s (%,d bytes) from %s.",
              dryRun ? "Would delete" : "Deleted",
              Text.count(result.files().size(), "file"),
              result.bytes(),
              result.table()));
    }
    return ExitCode.OK;
  }

  private VacuumOptions options() {
    VacuumOptions options = VacuumOptions.defaults();
    if (dryRun) {
      options = options.dryRun();
    }
    if (eraseHistory) {
      options = options.eraseHistory();
    }
    if (retainHours != null) {
      options = options.retain(Duration.ofHours(retainHours));
    }
    return allowShortRetention ? options.allowShortRetention() : options;
  }
}
