package io.tealrun.internal.write;

import java.util.Map;

/** Creates a table from a query, unless it exists. */
final class CreateIfAbsent extends QueryWrite {
  CreateIfAbsent(WriteRequest request) {
    super(request);
  }

  @Override
  boolean leavesExistingTable() {
    return true;
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Ignore");
  }
}
