package io.tealrun.internal.write;

import java.util.Map;

/** Keeps each key's history, as rows with the times from and to which they were valid. */
final class Scd2 extends QueryWrite {
  Scd2(WriteRequest request) {
    super(request);
  }

  @Override
  Map<String, String> parameters() {
    throw new UnsupportedOperationException();
  }
}
