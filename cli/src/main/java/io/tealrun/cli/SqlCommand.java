package io.tealrun.cli;

import io.tealrun.Result;
import io.tealrun.Rows;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run SQL on the lakehouse and print the result.")
final class SqlCommand implements Callable<Integer> {
  private static final int TABLE_ROWS = 40;

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  @Parameters(paramLabel = "SQL", description = "One or more statements. The last is the result.")
  String sql = "";

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "A table shows the first 40 rows; csv and json hold every row.")
  Format format = Format.TABLE;

  @Option(
      names = "--verbatim",
      description = "In csv, do not put ' before text that a spreadsheet would run as a formula.")
  boolean verbatim;

  @Mixin final ConnectionOptions connection;

  private final Host host;

  SqlCommand(Host host) {
    this.host = host;
    this.connection = new ConnectionOptions(host);
  }

  @Override
  public Integer call() throws IOException {
    try (Tealrun con = connection.connect()) {
      Result result = con.sql(sql);
      if (format == Format.TABLE) {
        host.printResult(result.toTable(TABLE_ROWS));
      } else {
        stream(result);
      }
    }
    return ExitCode.OK;
  }

  private void stream(Result result) throws IOException {
    try (Rows rows = result.rows()) {
      if (format == Format.JSON) {
        Json.write(rows, host.out());
      } else {
        new Csv(verbatim ? UnaryOperator.identity() : Csv::defuseFormula).write(rows, host.out());
      }
    }
  }
}
