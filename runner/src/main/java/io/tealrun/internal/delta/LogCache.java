package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The content of the remote log files used last, within a bound. Threads may share it. */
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

  private final Map<Key, byte[]> files = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long bytes;

  synchronized Optional<byte[]> get(Location.Entry file) {
    return Optional.ofNullable(files.get(new Key(file)));
  }

  synchronized void put(Location.Entry file, byte[] content) {
    if (files.putIfAbsent(new Key(file), content) == null) {
      bytes += content.length;
    }
    for (Iterator<byte[]> oldest = files.values().iterator();
        bytes > TOTAL_BYTES;
        oldest.remove()) {
      bytes -= oldest.next().length;
    }
  }
}
