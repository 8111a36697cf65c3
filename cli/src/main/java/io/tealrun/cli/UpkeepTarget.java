package io.tealrun.cli;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.InvalidPipelineException;
import io.tealrun.RunListener;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table or tables that {@code vacuum} and {@code optimize} are given. */
final class UpkeepTarget {
  @Parameters(
      paramLabel = "TABLE",
      arity = "0..1",
      description = "A table, schema.table, 'schema.*', or '*' for all.")
  @Nullable String table;

  @Option(names = "--all", description = "Every table of the lakehouse, as with '*'.")
  boolean all;

  String text() {
    if (all == (table != null)) {
      throw new InvalidPipelineException("Name either a TABLE or --all.");
    }
    return requireNonNullElse(table, "*");
  }

  boolean isWildcard() {
    return text().contains("*");
  }

  /** Runs the task for a wildcard, and prints a line for each table as it is done. */
  static void run(Task task, ConnectionOptions connection, Host host) throws IOException {
    var unprinted = new AtomicReference<IOException>();
    var printer =
        new RunListener() {
          @Override
          public void message(Task source, String line) {
            try {
              host.printResult(Text.printable(line));
            } catch (IOException e) {
              unprinted.set(e);
            }
          }
        };
    try (Tealrun con = connection.connect(Optional.empty(), printer)) {
      TaskResult result = con.run(List.of(task)).tasks().get(0);
      if (result.error().isPresent()) {
        throw result.error().get();
      } else if (unprinted.get() != null) {
        throw unprinted.get();
      }
      host.printResult("In all, " + Text.printable(result.reason().orElseThrow()) + ".");
    }
  }
}
