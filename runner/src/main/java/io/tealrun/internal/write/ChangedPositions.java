package io.tealrun.internal.write;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.write.RowChanges.Action;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * How many {@link RowChanges} there are of each kind, and which rows of which files they are for.
 */
final class ChangedPositions {
  private static final int BLOCK_ROWS = 1 << 16;

  /** The changes of one kind to one block of a file. Inserts are in no file. */
  private record Block(Action action, long count, int file, RoaringBitmap positions) {}

  private final List<DataFile> files;
  private final List<Block> blocks;

  /** {@code files} are those that the changes' file numbers stand for. */
  ChangedPositions(Session session, String changes, List<DataFile> files) {
    this.files = files;
    this.blocks =
        session.list(
            "SELECT %1$s, count(*), %2$s, %3$s // %4$s, bitstring_agg(%3$s %% %4$s, 0, %5$s)::BLOB FROM %6$s GROUP BY 1, 3, 4"
                .formatted(
                    RowChanges.ACTION,
                    TableScan.FILE_NUMBER,
                    TableScan.ROW_POSITION,
                    BLOCK_ROWS,
                    BLOCK_ROWS - 1,
                    changes),
            row ->
                new Block(
                    Action.withCode(row.getInt(1)),
                    row.getLong(2),
                    row.getInt(3),
                    bitmap(row.getLong(4), row.getBytes(5))));
  }

  /** DuckDB's first bit is the highest of the first byte. */
  private static RoaringBitmap bitmap(long block, byte @Nullable [] bits) {
    if (bits == null) {
      return new RoaringBitmap();
    }
    long[] words = new long[bits.length / Long.BYTES];
    ByteBuffer.wrap(bits).asLongBuffer().get(words);
    Arrays.setAll(words, i -> Long.reverse(words[i]));
    return RoaringBitmap.addOffset(BitSetUtil.bitmapOf(words), block * BLOCK_ROWS);
  }

  long count(Action action) {
    return blocks.stream().filter(block -> block.action() == action).mapToLong(Block::count).sum();
  }

  /** The rows that are updated or deleted, or only one of those, in each file that has any. */
  Map<DataFile, RoaringBitmap> of(Action... actions) {
    Map<DataFile, RoaringBitmap> positions = new LinkedHashMap<>();
    blocks.stream()
        .filter(block -> List.of(actions).contains(block.action()))
        .sorted(Comparator.comparingInt(Block::file))
        .forEach(
            block ->
                positions
                    .computeIfAbsent(files.get(block.file()), file -> new RoaringBitmap())
                    .or(block.positions()));
    return positions;
  }
}
