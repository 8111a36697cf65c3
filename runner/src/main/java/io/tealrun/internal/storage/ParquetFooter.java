package io.tealrun.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.internal.util.Digest;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads the footer of a Parquet file, or of a local copy that holds at least its end. */
public final class ParquetFooter {
  private static final int TRAILER_BYTES = 8;

  private ParquetFooter() {}

  /** Needs the last 8 bytes. */
  static ByteRange range(Path copy) throws IOException {
    try (FileChannel file = FileChannel.open(copy)) {
      return range(file);
    }
  }

  private static ByteRange range(FileChannel file) throws IOException {
    ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    file.read(trailer, Math.max(0, file.size() - TRAILER_BYTES));
    long start = file.size() - TRAILER_BYTES - Integer.toUnsignedLong(trailer.getInt(0));
    if (start < 0 || !new String(trailer.array(), 4, 4, UTF_8).equals("PAR1")) {
      throw new IOException("it does not end as a Parquet file does");
    }
    return new ByteRange(start, file.size());
  }

  private static InputStream open(FileChannel file) throws IOException {
    return new BufferedInputStream(Channels.newInputStream(file.position(range(file).start())));
  }

  /** A text that is the same for files with the same schema, and only for those. */
  public static String schemaDigest(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      return Digest.of(
          Util.readFileMetaData(open(file), /* skipRowGroups= */ true).getSchema().toString());
    }
  }

  /** The bytes that belong to these top-level columns alone. Needs the footer. */
  static List<ByteRange> ofColumns(Path copy, Set<String> columns) throws IOException {
    List<ByteRange> ranges = new ArrayList<>();
    try (FileChannel file = FileChannel.open(copy)) {
      for (RowGroup group : Util.readFileMetaData(open(file)).getRow_groups()) {
        for (ColumnChunk chunk : group.getColumns()) {
          ColumnMetaData column = chunk.getMeta_data();
          if (column != null && columns.contains(column.getPath_in_schema().get(0))) {
            long dictionary = column.getDictionary_page_offset();
            long start =
                dictionary > 0
                    ? Math.min(dictionary, column.getData_page_offset())
                    : column.getData_page_offset();
            add(ranges, start, column.getTotal_compressed_size());
            add(ranges, column.getBloom_filter_offset(), column.getBloom_filter_length());
          }
        }
      }
    }
    return ranges;
  }

  /** What a writer left out reads as 0. */
  private static void add(List<ByteRange> ranges, long start, long length) {
    if (start > 0 && length > 0) {
      ranges.add(new ByteRange(start, start + length));
    }
  }
}
