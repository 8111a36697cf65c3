package io.tealrun.internal.delta;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** The deletion vectors of one commit, as the file that will hold them all. */
public final class DeletionVectorFile {
  private static final int FORMAT_VERSION = 1;

  private static final Pattern NAME =
      Pattern.compile("deletion_vector_\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.bin");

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
    return name(id);
  }

  private static String name(UUID id) {
    return "deletion_vector_" + id + ".bin";
  }

  /** Whether any engine would give a file of vectors that name. */
  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** The paths of a data file and of any file that holds its vector, as the log spells paths. */
  public static List<String> pathsOf(DataFile file) {
    return withVector(file.path(), file.deletionVector());
  }

  static List<String> withVector(String path, Optional<DataFile.DeletionVector> vector) {
    return Stream.concat(Stream.of(path), vector.flatMap(DeletionVectorFile::path).stream())
        .toList();
  }

  /** Empty if the vector is in the log itself. */
  static Optional<String> path(DataFile.DeletionVector vector) {
    String text = vector.pathOrInlineDv();
    return switch (vector.storageType()) {
      case "i" -> Optional.empty();
      case "p" -> Optional.of(text);
      case "u" -> {
        int prefix = text.length() - Base85Codec.ENCODED_UUID_LENGTH;
        String folder = prefix == 0 ? "" : text.substring(0, prefix) + "/";
        yield Optional.of(
            DataFile.encoded(folder + name(Base85Codec.decodeUUID(text.substring(prefix)))));
      }
      default ->
          throw new IllegalArgumentException(
              "a deletion vector has the unknown storage type " + vector.storageType());
    };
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
