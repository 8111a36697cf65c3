package io.tealrun;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The contract through ABFS, on a server that Microsoft wrote. */
@Tag("interop")
class AzuriteContractTest extends LakehouseContractWithRaces {
  private static Azurite server;

  @BeforeAll
  static void startServer(@TempDir Path folder) throws Exception {
    server = new Azurite(folder);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Override
  TealrunBuilder lakehouse() {
    return server.configure(Tealrun.builder()).lakehouse("Sales");
  }
}
