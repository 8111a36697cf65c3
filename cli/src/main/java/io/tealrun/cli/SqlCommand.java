package io.tealrun.cli;

import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run SQL and print the result, or start a shell.")
final class SqlCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "SQL",
      arity = "0..1",
      description =
          "Statements, of which the last is the result. Default: a shell, or piped input.")
  @Nullable String sql;

  @Mixin final Output output;
  @Mixin final ConnectionOptions connection;

  private final Host host;

  SqlCommand(Host host) {
    this.host = host;
    this.output = new Output(host);
    this.connection = new ConnectionOptions(host);
  }

  @Override
  public Integer call() throws IOException {
    try (Tealrun con = connection.connectIfNamed()) {
      if (sql != null) {
        output.print(con.sql(sql));
      } else if (host.input().isTerminal()) {
        try (Terminal terminal = host.input().terminal()) {
          new Shell(con, output, terminal, host).run();
        }
      } else {
        new Script(con, output).run(host.input().readAll());
      }
    }
    return ExitCode.OK;
  }
}
