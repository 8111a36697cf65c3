package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.onelake.Item;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on a classic lakehouse, in a workspace that only its GUID can address. */
class OneLakeWithoutSchemasContractTest extends LakehouseContract {
  @RegisterExtension
  final TestOneLake lake = new TestOneLake("My Workspace", Item.Kind.LAKEHOUSE_WITHOUT_SCHEMAS);

  @Override
  TealrunBuilder lakehouse() {
    return lake.builder();
  }

  @Override
  String schema() {
    return "dbo";
  }

  @Test
  void aTableLiesDirectlyUnderTables() {
    write("t", Mode.APPEND, "SELECT 1 AS n");

    assertThat(lake.lakehouse.files("Tables"))
        .containsKey("t/_delta_log/00000000000000000000.json");
  }
}
