package io.tealrun.internal.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** A location in a store that is read in blocks, each of which costs a request. */
public interface RemoteLocation extends Location {
  /**
   * Some bytes of a file, and what the server said of the whole. They are held until complete, so
   * that a cut answer can be asked for again.
   */
  record Block(ByteBuffer bytes, long fileSize, String tag) {}

  /**
   * Reads up to {@code length} bytes, of the version with that tag unless it is empty. A store may
   * stop short of that, but only after {@link #blockBytes} or at the file's end.
   */
  Block read(long offset, long length, String tag) throws IOException;

  /** How much an open file reads at a time. */
  int blockBytes();

  @Override
  default SeekableByteChannel open() throws IOException {
    return new BlockChannel(this);
  }

  @Override
  default void download(Entry known, long offset, long length, OutputStream out)
      throws IOException {
    for (long from = offset, end = offset + length; from < end; ) {
      Block block = read(from, end - from, known.tag());
      int count = block.bytes().limit();
      if (count == 0 || block.fileSize() < end) {
        throw new EOFException(
            url() + " ends at byte " + block.fileSize() + ", and should reach " + end);
      }
      out.write(block.bytes().array(), 0, count);
      from += count;
    }
  }
}
