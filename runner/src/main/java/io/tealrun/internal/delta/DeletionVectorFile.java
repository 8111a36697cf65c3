package io.tealrun.internal.delta;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** The deletion vectors of one commit, as the file that will hold them all. */
public final class DeletionVectorFile {
  private static final int FORMAT_VERSION = 1;

  private final UUID id;
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();

  public DeletionVectorFile(UUID id) {
    this.id = id;
    content.write(FORMAT_VERSION);
  }

  /** Whether a write under that definition may delete rows by vectors. */
  public static boolean isAllowed(TableSnapshot base, TableDefinition definition) {
    return definition.enables(TableProperties.DELETION_VECTORS)
        && base.kernel().getProtocol().supportsFeature(TableFeatures.DELETION_VECTORS_RW_FEATURE);
  }

  /** Its path in the table's folder. */
  public String name() {
    return "deletion_vector_" + id + ".bin";
  }

  /**
   * Adds a vector, and gives the data file as the log is to describe it with those rows deleted.
   */
  public DataFile add(DataFile file, RoaringBitmap deleted) {
    byte[] vector = DeletionVectors.serialize(deleted);
    var checksum = new CRC32();
    checksum.update(vector);
    int offset = content.size();
    content.writeBytes(
        ByteBuffer.allocate(vector.length + 2 * Integer.BYTES)
            .putInt(vector.length)
            .put(vector)
            .putInt((int) checksum.getValue())
            .array());
    return file.with(
        new DataFile.DeletionVector(
            "u",
            Base85Codec.encodeUUID(id),
            Optional.of(offset),
            vector.length,
            deleted.getLongCardinality()));
  }

  public byte[] content() {
    return content.toByteArray();
  }
}
