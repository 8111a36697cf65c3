package io.tealrun.cli;

import io.tealrun.SqlScript;
import io.tealrun.TableNotFoundException;
import io.tealrun.Tealrun;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run SQL and print the result, or start a shell.")
final class SqlCommand extends LakehouseCommand {
  private static final Pattern LISTS_OR_CREATES =
      Pattern.compile(
          "(?i)\\b(?:SHOW\\s+(?:ALL\\s+)?TABLES\\b(?!\\s+FROM\\b)|information_schema\\b|(?<creates>CREATE\\s))");

  @Parameters(
      paramLabel = "SQL",
      arity = "0..1",
      description =
          "Statements, of which the last is the result. Default: a shell, or piped input.")
  @Nullable String sql;

  @Mixin final Output output;

  SqlCommand(Host host) {
    super(host);
    this.output = new Output(host);
  }

  @Override
  public Integer call() throws IOException {
    try (Tealrun con = connection.connectIfNamed()) {
      if (sql != null) {
        requireWhatItLists(con, sql);
        output.print(con.sql(sql));
        SqlScript.warnings(sql).forEach(host::warn);
      } else if (host.input().isTerminal()) {
        warnIfAbsent(con);
        try (Terminal terminal = host.input().terminal()) {
          new Shell(con, output, terminal, host).run();
        }
      } else {
        String script = host.input().readAll();
        requireWhatItLists(con, script);
        new Script(con, output, host, UnaryOperator.identity()).run(script);
      }
    } catch (TableNotFoundException e) {
      throw connection.isNamed()
          ? e
          : e.withMessage(
              e.getMessage()
                  + " No lakehouse was given. Pass --workspace and --lakehouse, or set TEALRUN_WORKSPACE and TEALRUN_LAKEHOUSE.",
              e);
    }
    return ExitCode.OK;
  }

  /** A list of tables would be empty for a mistyped name, where any other read is an error. */
  private void requireWhatItLists(Tealrun con, String script) {
    Matcher first = LISTS_OR_CREATES.matcher(script);
    if (first.find() && first.group("creates") == null) {
      connection.requireSchema(con);
    }
  }

  /** The shell may be about to make the lakehouse. */
  private void warnIfAbsent(Tealrun con) {
    try {
      connection.requireSchema(con);
    } catch (TealrunException absent) {
      host.warn(absent.getMessage());
    }
  }
}
