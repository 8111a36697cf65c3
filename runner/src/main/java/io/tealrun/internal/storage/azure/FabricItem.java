package io.tealrun.internal.storage.azure;

import java.io.IOException;

/** An item by the names that its user gave, with the way to Fabric's REST API. */
record FabricItem(FabricApi api, FabricNameResolver names, String workspace, String name) {
  /** The ids by which that API knows it. */
  FabricNameResolver.Address ids() throws IOException {
    return names.ids(workspace, name);
  }

  /** Another item of the same workspace. */
  FabricItem sibling(String otherName) {
    return new FabricItem(api, names, workspace, otherName);
  }
}
