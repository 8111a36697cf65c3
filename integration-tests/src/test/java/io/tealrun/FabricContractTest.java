package io.tealrun;

import io.tealrun.internal.storage.AzureSettings;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The contract on a real lakehouse with schemas, signed in as the environment says. */
@EnabledIfSystemProperty(named = "fabric.workspace", matches = ".+")
@EnabledIfSystemProperty(named = "fabric.lakehouse", matches = ".+")
class FabricContractTest extends LakehouseContractWithRaces {
  private final String workspace = System.getProperty("fabric.workspace");
  private final String lakehouse = System.getProperty("fabric.lakehouse");

  @Override
  TealrunBuilder lakehouse() {
    return Tealrun.builder().workspace(workspace).lakehouse(lakehouse);
  }

  @AfterEach
  void removeScratch() throws IOException {
    Scratch.remove(AzureSettings.of(null, null, null), workspace, lakehouse, scratch);
  }
}
