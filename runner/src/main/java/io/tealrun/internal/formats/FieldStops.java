package io.tealrun.internal.formats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Finds the bytes at which a CSV field may end: delimiters, comments, control characters and bytes
 * beyond ASCII. It tests 64 bytes at a time, and may also stop at a byte that is none of these.
 */
final class FieldStops {
  /** How far past a search's last byte the buffer has to reach. */
  static final int BLOCK = Long.SIZE;

  private static final long ONES = 0x0101010101010101L;

  /** Multiplying by this gathers the lowest bit of each byte in the highest byte. */
  private static final long GATHER = 0x0102040810204080L;

  private final long delimiters;
  private final long comments;
  private ByteBuffer words = ByteBuffer.allocate(0);
  private int blockStart;

  /** A bit for each byte of the block. */
  private long stops;

  FieldStops(int delimiter, int comment) {
    this.delimiters = ONES * (delimiter & 0xFF);
    this.comments = ONES * (comment & 0xFF);
  }

  /** To be called whenever the buffer has new content. */
  void searchIn(byte[] buffer) {
    words = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
    blockStart = -BLOCK;
  }

  /** Eight bytes of the buffer, the first as the lowest. */
  long word(int offset) {
    return words.getLong(offset);
  }

  /** The first stop from an offset on. There has to be one. */
  int next(int from) {
    int offset = from - blockStart;
    long ahead = offset >= 0 && offset < BLOCK ? stops >>> offset : 0;
    return ahead != 0 ? from + Long.numberOfTrailingZeros(ahead) : nextInNewBlock(from);
  }

  private int nextInNewBlock(int from) {
    for (blockStart = from; ; blockStart += BLOCK) {
      long found = 0;
      for (int i = 0; i < BLOCK; i += Long.BYTES) {
        long word = word(blockStart + i);
        // A byte that is zero, or below the space, borrows and so sets its high bit.
        long high =
            word | (word - ONES * ' ') | ((word ^ delimiters) - ONES) | ((word ^ comments) - ONES);
        found |= ((((high >>> 7) & ONES) * GATHER) >>> 56) << i;
      }
      if (found != 0) {
        stops = found;
        return blockStart + Long.numberOfTrailingZeros(found);
      }
    }
  }
}
