package io.tealrun.internal.delta;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.tealrun.StorageException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads and encodes which rows of a data file have been deleted. Kernel would give them only as an
 * array, which can be thousands of times as large as the bitmap.
 */
public final class DeletionVectors {
  private static final int PORTABLE_FORMAT = 1681511377;
  private static final int NATIVE_FORMAT = 1681511376;

  private DeletionVectors() {}

  /** The positions of the deleted rows, counted from 0, as unsigned numbers. */
  public static RoaringBitmap positions(DeltaTable table, DataFile file) {
    return file.deletionVector()
        .filter(vector -> vector.cardinality() != 0)
        .map(vector -> table.reading(() -> load(table, file, vector)))
        .orElseGet(RoaringBitmap::new);
  }

  /** The file, for a scan, with these rows deleted in place of those that are. */
  public static DataFile without(DataFile file, RoaringBitmap deleted) {
    byte[] bytes = serialize(deleted);
    return file.with(
        new DataFile.DeletionVector(
            "i",
            Base85Codec.encodeBytes(bytes),
            Optional.empty(),
            bytes.length,
            deleted.getLongCardinality()));
  }

  /** The file, for a scan, with no rows but these. */
  public static DataFile only(DataFile file, RoaringBitmap rows) {
    return without(
        file, RoaringBitmap.flip(rows, 0L, file.storedRows().orElse(1L << Integer.SIZE)));
  }

  static byte[] serialize(RoaringBitmap positions) {
    RoaringBitmap packed = positions.clone();
    packed.runOptimize();
    ByteBuffer bytes =
        ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES + packed.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    packed.serialize(bytes.putInt(PORTABLE_FORMAT).putLong(1).putInt(0));
    return bytes.array();
  }

  private static RoaringBitmap load(
      DeltaTable table, DataFile file, DataFile.DeletionVector vector) {
    String subject = "the deletion vector of " + file.path();
    RoaringBitmap positions;
    try {
      positions = deserialize(ByteBuffer.wrap(bytes(table, vector)).order(ByteOrder.LITTLE_ENDIAN));
    } catch (IOException | RuntimeException e) {
      throw Failures.ofIo(subject + " is unreadable: " + e, e);
    }
    long rows = positions.getLongCardinality();
    if (rows != vector.cardinality()) {
      throw new StorageException(
          subject + " has " + rows + " rows, but the log says " + vector.cardinality());
    }
    return positions;
  }

  private static byte[] bytes(DeltaTable table, DataFile.DeletionVector vector) throws IOException {
    var descriptor =
        new DeletionVectorDescriptor(
            vector.storageType(),
            vector.pathOrInlineDv(),
            vector.offset(),
            vector.sizeInBytes(),
            vector.cardinality());
    if (descriptor.isInline()) {
      return descriptor.inlineData();
    }
    Location file = table.fileIo().locate(descriptor.getAbsolutePath(TableFileIo.ROOT));
    try (SeekableByteChannel channel = file.open();
        var in =
            new DataInputStream(
                Channels.newInputStream(channel.position(vector.offset().orElse(0))))) {
      if (in.readInt() != vector.sizeInBytes()) {
        throw new IOException("its size is not what the log says");
      }
      byte[] bytes = in.readNBytes(vector.sizeInBytes());
      var checksum = new CRC32();
      checksum.update(bytes);
      if (in.readInt() != (int) checksum.getValue()) {
        throw new IOException("its checksum is wrong");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new IOException(file.url() + " is missing", e);
    }
  }

  /** Both formats hold a bitmap for every 2^32 rows, and no file has more than the first. */
  private static RoaringBitmap deserialize(ByteBuffer bytes) throws IOException {
    int format = bytes.getInt();
    if (format != PORTABLE_FORMAT && format != NATIVE_FORMAT) {
      throw new IOException("its format is unknown");
    }
    long bitmaps = format == PORTABLE_FORMAT ? bytes.getLong() : bytes.getInt();
    int keyOrSize = bytes.getInt();
    if (bitmaps > 1 || (format == PORTABLE_FORMAT && keyOrSize != 0)) {
      throw new IOException("it is for a file of more than 4,294,967,296 rows");
    }
    var positions = new RoaringBitmap();
    positions.deserialize(bytes);
    return positions;
  }
}
