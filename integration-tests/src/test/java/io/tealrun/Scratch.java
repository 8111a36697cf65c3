package io.tealrun;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseAddress;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.storage.azure.AzureStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Cleans up after a contract test in a lakehouse that outlives it. */
final class Scratch {
  private Scratch() {}

  /** Deletes the schema and the folder of {@code Files} that have this name. */
  static void remove(AzureSettings azure, String workspace, String lakehouse, String name)
      throws IOException {
    try (var stores = new Stores(FileCache.Settings.defaults(), transfer -> {})) {
      stores.with(() -> AzureStore.open(azure), "abfss");
      var address = new LakehouseAddress(workspace, lakehouse, /* writable= */ true);
      Map<String, String> urls =
          new Lakehouse(
                  Optional.of(address),
                  name,
                  Map.of(),
                  /* readOnly= */ false,
                  /* writesThroughShortcuts= */ false,
                  stores)
              .parameters();
      deleteTree(stores.locate(urls.get("tables_url")).resolve(name));
      deleteTree(stores.locate(urls.get("files_url")).resolve(name));
    }
  }

  private static void deleteTree(Location root) throws IOException {
    for (Location.Entry child : root.list()) {
      deleteTree(child.location());
    }
    root.delete();
  }
}
