package io.tealrun.cli;

import io.tealrun.Result;
import io.tealrun.TextFormat;
import java.io.IOException;
import java.util.function.IntSupplier;
import org.jline.terminal.Terminal;
import picocli.CommandLine.Option;

/** Prints results in the format that the user chose. */
final class Output {
  private static final int TABLE_ROWS = 40;

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
  Format format = Format.TABLE;

  @Option(
      names = "--verbatim",
      description = "In csv, do not put ' before text that a spreadsheet would run as a formula.")
  boolean verbatim;

  private final Host host;
  private IntSupplier width = () -> Integer.MAX_VALUE;

  Output(Host host) {
    this.host = host;
  }

  /** Has tables fit a terminal, whose width may change, and is zero if unknown. */
  void fitTo(Terminal terminal) {
    width =
        () -> {
          int columns = terminal.getSize().getColumns();
          return columns > 0 ? columns : Integer.MAX_VALUE;
        };
  }

  /** Prints a query's result, cut short if it is drawn as a table. */
  void print(Result result) throws IOException {
    print(result, TABLE_ROWS);
  }

  void print(Result result, int tableRows) throws IOException {
    if (format == Format.TABLE) {
      String table = result.toTable(tableRows, width.getAsInt());
      if (!table.isEmpty()) {
        host.printResult(table);
      }
    } else if (format == Format.JSON) {
      result.writeTo(host.out(), TextFormat.JSON);
    } else {
      result.writeTo(host.out(), verbatim ? TextFormat.VERBATIM_CSV : TextFormat.CSV);
    }
  }
}
