package io.tealrun.internal.formats;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A run of whole lines of a large UTF-8 file, which one thread reads while others read the rest.
 */
record FilePart(Path file, long from, long to) {
  private static final long BYTES = 16 << 20;

  /** Whether a file can be cut into parts, and is large enough to gain by it. */
  static boolean suits(InputFile file, TextInput input, int threads) throws IOException {
    return threads > 1 && input.isPlain(file) && Files.size(file.path()) > 2 * BYTES;
  }

  /** Each but the last ends with a line feed. */
  static List<FilePart> of(Path file) throws IOException {
    long size = Files.size(file);
    List<FilePart> parts = new ArrayList<>();
    long from = 0;
    while (from < size) {
      long to = from + BYTES < size ? lineEnd(new FilePart(file, from + BYTES, size)) : size;
      parts.add(new FilePart(file, from, to));
      from = to;
    }
    return parts;
  }

  private static long lineEnd(FilePart rest) throws IOException {
    try (var in = new BufferedInputStream(rest.open())) {
      long end = rest.from;
      int next;
      do {
        next = in.read();
        end++;
      } while (next >= 0 && next != '\n');
      return Math.min(end, rest.to);
    }
  }

  boolean isFirst() {
    return from == 0;
  }

  /** Its text, without the file's byte-order mark. */
  InputStream open() throws IOException {
    InputStream bytes =
        BoundedInputStream.builder()
            .setInputStream(Channels.newInputStream(FileChannel.open(file).position(from)))
            .setMaxCount(to - from)
            .get();
    return isFirst() ? BOMInputStream.builder().setInputStream(bytes).get() : bytes;
  }
}
