package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.onelake.OneLakeServer;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract through ABFS, on a lakehouse with schemas, whose listings have tiny pages. */
class OneLakeContractTest extends LakehouseContractWithRaces {
  @RegisterExtension final TestOneLake lake = new TestOneLake();

  @Override
  TealrunBuilder lakehouse() {
    lake.server.pageSize(3);
    return lake.builder();
  }

  @Test
  void cleaningUpRemovesTheScratchFoldersAlone() throws IOException {
    lake.lakehouse.put("Tables/dbo/theirs/a.parquet", new byte[1]);
    lake.lakehouse.put("Files/theirs.csv", new byte[1]);
    write("t", Mode.APPEND, "SELECT 1 AS n");
    con.files().writeString(scratch + "/in/a.csv", "n");

    var signIn =
        new AzureSettings.Credential(
            lake.server.tokens().credential(OneLakeServer.OWNER, Duration.ofHours(1)));
    String endpoint = lake.server.endpoint();
    Scratch.remove(AzureSettings.of(signIn, endpoint, endpoint), "Analytics", "Sales", scratch);

    assertThat(lake.lakehouse.files("Tables")).containsOnlyKeys("dbo/theirs/a.parquet");
    assertThat(lake.lakehouse.files("Files")).containsOnlyKeys("theirs.csv");
  }
}
