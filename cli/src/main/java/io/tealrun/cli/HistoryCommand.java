package io.tealrun.cli;

import io.tealrun.ChangedRows;
import io.tealrun.HistoryEntry;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "List a table's commits, newest first.")
final class HistoryCommand extends LakehouseCommand {
  private static final Listing<HistoryEntry> LISTING =
      new Listing<HistoryEntry>()
          .column("version", "BIGINT", HistoryEntry::version)
          .column("time", "TIMESTAMPTZ", HistoryEntry::time)
          .column("operation", "VARCHAR", HistoryEntry::operation)
          .column("mode", "VARCHAR", HistoryEntry::mode)
          .column("rows", "BIGINT", HistoryEntry::rows)
          .column("task", "VARCHAR", HistoryEntry::task)
          .column("run", "VARCHAR", HistoryEntry::run)
          .column("inserted", "BIGINT", entry -> entry.changedRows().map(ChangedRows::inserted))
          .column("updated", "BIGINT", entry -> entry.changedRows().map(ChangedRows::updated))
          .column("deleted", "BIGINT", entry -> entry.changedRows().map(ChangedRows::deleted));

  @Parameters(paramLabel = "TABLE", description = "A table, or schema.table.")
  String table = "";

  @Option(names = "--limit", paramLabel = "N", description = "Only the newest N commits.")
  int limit = Integer.MAX_VALUE;

  @Mixin final Output output;

  HistoryCommand(Host host) {
    super(host);
    this.output = new Output(host);
  }

  @Override
  public Integer call() throws IOException {
    connection.requireAtLeast(1, "--limit", limit);
    try (Tealrun con = connection.connect()) {
      List<HistoryEntry> history = con.history(table, limit);
      output.print(LISTING.of(con, history), history.size());
    }
    return ExitCode.OK;
  }
}
