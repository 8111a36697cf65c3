package io.tealrun.cli;

import io.tealrun.PipelineFile;
import io.tealrun.RunSummary;
import io.tealrun.Tealrun;
import io.tealrun.UndoResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Put every table of a run back as it was before the run.")
final class UndoCommand extends LakehouseCommand {
  @Parameters(
      paramLabel = "RUN_ID|last",
      description = "An id that runs lists, the start of one, or last.")
  String run = "";

  @Option(names = "--dry-run", description = "Show what it would do, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--pipeline",
      paramLabel = "FILE",
      description = "Connect as this pipeline file does, with the lakehouses that it attaches.")
  @Nullable Path file;

  UndoCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() throws IOException {
    Optional<PipelineFile> settings =
        Optional.ofNullable(file).map(path -> PipelineFile.load(path, Map.of()));
    try (Tealrun con =
        connection.connect(settings, new TransferLines(host.err(), host.terminal()))) {
      UndoResult result = dryRun ? con.planUndo(run) : con.undo(run);
      List<String> lines = new ArrayList<>(List.of(heading(result.run())));
      result.changes().forEach(change -> lines.add("  " + describe(change)));
      lines.add(ending(result));
      host.printResult(Text.printable(String.join("\n", lines)));
    }
    return ExitCode.OK;
  }

  private static String heading(RunSummary run) {
    return "Run %s%s, started %s, %s%s:"
        .formatted(
            run.id(),
            run.pipeline()
                .map(name -> " of " + name)
                .or(() -> run.undoes().map(id -> ", the undo of " + id))
                .orElse(""),
            run.started().truncatedTo(ChronoUnit.SECONDS),
            Text.label(run.status()),
            run.failedTask().map(task -> " at " + task).orElse(""));
  }

  private static String describe(UndoResult.Change change) {
    String table = change.table();
    return switch (change.action()) {
      case RESTORE -> "restore " + table + " to version " + change.version().orElseThrow();
      case DROP -> "drop " + table;
      case EMPTY -> "empty " + table + ", which stays because its store cannot drop a table";
      case UNDROP -> "bring back " + table;
      case RENAME -> "rename " + table + " to " + change.newName().orElseThrow();
      case RESTORE_VIEW -> "restore view " + table;
      case DROP_VIEW -> "drop view " + table;
    };
  }

  private static String ending(UndoResult result) {
    if (result.undoId().isPresent()) {
      return "Undone. Exports and other files stay as they are. To bring the run back: tealrun undo "
          + result.undoId().get();
    }
    return result.changes().isEmpty()
        ? "No table or view has a change of this run, so there is nothing to undo."
        : "This was a dry run. Nothing was changed.";
  }
}
