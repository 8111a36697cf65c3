package io.tealrun.internal.write;

import java.util.Map;

/** Adds a query's rows to a table. */
final class Append extends QueryWrite {
  Append(WriteRequest request) {
    super(request);
  }

  @Override
  public boolean onlyAdds() {
    return true;
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Append");
  }
}
