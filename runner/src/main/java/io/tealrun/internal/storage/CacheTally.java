package io.tealrun.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.OptionalLong;

/**
 * An upper bound on the bytes in the file cache, which its processes keep in the file that they
 * lock. It is unknown until the entries have been counted once.
 */
record CacheTally(FileChannel lockedFile) {
  boolean isWithin(long limit) throws IOException {
    OptionalLong bytes = read();
    return bytes.isPresent() && bytes.getAsLong() <= limit;
  }

  /** Comes before the bytes are recorded in their entry, so that a crash leaves it too high. */
  void add(long bytes) throws IOException {
    OptionalLong before = read();
    if (before.isPresent()) {
      set(before.getAsLong() + bytes);
    }
  }

  void set(long bytes) throws IOException {
    lockedFile.write(ByteBuffer.allocate(Long.BYTES).putLong(0, bytes), 0);
  }

  private OptionalLong read() throws IOException {
    ByteBuffer stored = ByteBuffer.allocate(Long.BYTES);
    boolean known = lockedFile.read(stored, 0) == Long.BYTES && stored.getLong(0) >= 0;
    return known ? OptionalLong.of(stored.getLong(0)) : OptionalLong.empty();
  }
}
