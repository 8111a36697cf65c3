package io.tealrun.cli;

import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "vacuum",
    description = "Delete the files that no retained version of a table needs.")
final class VacuumCommand extends LakehouseCommand {
  @Mixin final UpkeepTarget target = new UpkeepTarget();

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
    if (target.isWildcard()) {
      UpkeepTarget.run(Task.vacuum(target.text(), options()), connection, host);
      return ExitCode.OK;
    }
    try (Tealrun con = connection.connect()) {
      VacuumResult result = con.vacuum(target.text(), options());
      if (dryRun) {
        for (String file : result.files()) {
          host.printResult(Text.printable(file));
        }
      }
      host.printResult(result.summary());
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
