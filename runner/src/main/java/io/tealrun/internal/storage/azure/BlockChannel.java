package io.tealrun.internal.storage.azure;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a remote file in large blocks and keeps the latest, so that most seeks cost nothing. */
final class BlockChannel implements SeekableByteChannel {
  private static final int BLOCKS_KEPT = 8;

  interface Source {
    ByteBuffer read(long offset, int length) throws IOException;
  }

  private final Source source;
  private final long size;
  private final Map<Long, ByteBuffer> blocks =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long position;
  private boolean open = true;

  BlockChannel(Container.Block first, Source source) {
    this.source = source;
    this.size = first.fileSize();
    blocks.put(0L, first.bytes());
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    } else if (position >= size) {
      return -1;
    }
    int within = (int) (position % Container.BLOCK_BYTES);
    ByteBuffer block = block(position - within);
    int count = Math.min(target.remaining(), block.limit() - within);
    target.put(block.slice(within, count));
    position += count;
    return count;
  }

  private ByteBuffer block(long start) throws IOException {
    ByteBuffer block = blocks.get(start);
    if (block == null) {
      if (blocks.size() == BLOCKS_KEPT) {
        blocks.remove(blocks.keySet().iterator().next());
      }
      block = source.read(start, (int) Math.min(Container.BLOCK_BYTES, size - start));
      blocks.put(start, block);
    }
    return block;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) {
    position = newPosition;
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer bytes) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long newSize) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    blocks.clear();
  }
}
