package io.tealrun.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that connects to a lakehouse, and returns its exit status. */
abstract class LakehouseCommand implements Callable<Integer> {
  final Host host;
  @Mixin final ConnectionOptions connection;

  LakehouseCommand(Host host) {
    this.host = host;
    this.connection = new ConnectionOptions(host);
  }
}
