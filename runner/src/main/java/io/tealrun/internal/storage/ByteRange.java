package io.tealrun.internal.storage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The bytes from {@code start} up to, but not including, {@code end}. */
record ByteRange(long start, long end) {
  static ByteRange all(Location.Entry file) {
    return new ByteRange(0, file.size());
  }

  long length() {
    return end - start;
  }

  /** The parts of this that none of {@code others} covers, in order. */
  List<ByteRange> minus(Collection<ByteRange> others) {
    List<ByteRange> left = new ArrayList<>();
    long from = start;
    for (ByteRange other :
        others.stream().sorted(Comparator.comparingLong(ByteRange::start)).toList()) {
      if (Math.min(other.start, end) > from) {
        left.add(new ByteRange(from, Math.min(other.start, end)));
      }
      from = Math.max(from, other.end);
    }
    if (from < end) {
      left.add(new ByteRange(from, end));
    }
    return left;
  }

  /** This range in pieces of at most {@code size} bytes. */
  Stream<ByteRange> cut(long size) {
    return LongStream.iterate(start, from -> from < end, from -> from + size)
        .mapToObj(from -> new ByteRange(from, Math.min(from + size, end)));
  }
}
