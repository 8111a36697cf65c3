package io.tealrun;

import io.tealrun.onelake.Item;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test server with one lakehouse. As an extension, it closes after each test. */
final class TestOneLake implements AfterEachCallback, AutoCloseable {
  final OneLakeServer server;
  final Workspace workspace;
  final Item lakehouse;

  TestOneLake() {
    this("Analytics", Item.Kind.LAKEHOUSE);
  }

  TestOneLake(String workspaceName, Item.Kind kind) {
    try {
      server = new OneLakeServer();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    workspace = server.addWorkspace(workspaceName);
    lakehouse = workspace.add("Sales", kind);
  }

  TealrunBuilder builder() {
    return server
        .configure(Tealrun.builder())
        .workspace(workspace.name())
        .lakehouse(lakehouse.name());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    close();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
