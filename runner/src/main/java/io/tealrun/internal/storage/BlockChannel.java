package io.tealrun.internal.storage;

import java.io.EOFException;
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

  private final RemoteLocation file;
  private final String tag;
  private final long size;
  private final int blockBytes;
  private final Map<Long, ByteBuffer> blocks =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long position;
  private boolean open = true;

  /** Reads the first block, whose answer tells the file's size and the version to keep to. */
  BlockChannel(RemoteLocation file) throws IOException {
    this.file = file;
    this.blockBytes = file.blockBytes();
    RemoteLocation.Block first = file.read(0, blockBytes, "");
    this.tag = first.tag();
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
    int within = (int) (position % blockBytes);
    ByteBuffer block = block(position - within);
    int count = Math.min(target.remaining(), block.limit() - within);
    if (block.limit() <= within) {
      throw new EOFException("the file shrank while it was being read");
    }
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
      block = file.read(start, Math.min(blockBytes, size - start), tag).bytes();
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
