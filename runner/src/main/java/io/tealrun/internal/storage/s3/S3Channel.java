package io.tealrun.internal.storage.s3;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** Reads one version of an object, a block at a time. A small one takes a single request. */
final class S3Channel implements SeekableByteChannel {
  private static final long BLOCK_BYTES = 2 << 20;

  private final S3Location file;
  private final long size;
  private S3Block block;
  private long blockStart;
  private long position;
  private boolean open = true;

  S3Channel(S3Location file) throws IOException {
    this.file = file;
    this.block = S3Block.read(file, "", 0, BLOCK_BYTES);
    this.size = block.objectSize();
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (position >= size) {
      return -1;
    }
    if (position < blockStart || position >= blockStart + block.bytes().length) {
      block = S3Block.read(file, block.tag(), position, Math.min(BLOCK_BYTES, size - position));
      blockStart = position;
      if (block.bytes().length == 0) {
        throw new EOFException(file.url() + " shrank while it was being read");
      }
    }
    int from = (int) (position - blockStart);
    int count = Math.min(into.remaining(), block.bytes().length - from);
    into.put(block.bytes(), from, count);
    position += count;
    return count;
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
  public int write(ByteBuffer from) {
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
  }
}
