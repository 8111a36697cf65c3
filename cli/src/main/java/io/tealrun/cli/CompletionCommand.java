package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class CompletionCommand implements Callable<Integer> {
  private final Host host;

  CompletionCommand(Host host) {
    this.host = host;
  }

  @Override
  public Integer call() throws IOException {
    host.out().write(AutoComplete.bash("tealrun", Main.commandLine(host)).getBytes(UTF_8));
    return ExitCode.OK;
  }
}
