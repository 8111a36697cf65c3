package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.BoundedCache;
import java.util.Optional;

/** Keeps the content of remote log files in memory, within a bound. Threads may share it. */
public final class LogCache {
  /** A larger file is streamed each time. */
  static final int FILE_BYTES = 2 << 20;

  private static final long TOTAL_BYTES = 64 << 20;

  /** The tag tells a file from an earlier one of the same name. */
  private record Key(String url, String tag) {
    Key(Location.Entry file) {
      this(file.location().url(), file.tag());
    }
  }

  private final BoundedCache<Key, byte[]> files = new BoundedCache<>(TOTAL_BYTES);

  Optional<byte[]> get(Location.Entry file) {
    return files.get(new Key(file));
  }

  void put(Location.Entry file, byte[] content) {
    files.put(new Key(file), content, content.length + HeapEstimate.LOG_FILE);
  }
}
