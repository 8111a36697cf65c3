package io.tealrun.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** Finds the parts of a Parquet file in a local copy that holds at least its end. */
final class ParquetRanges {
  private static final int TRAILER_BYTES = 8;

  private ParquetRanges() {}

  /** Needs the last 8 bytes. */
  static ByteRange footer(Path copy) throws IOException {
    try (FileChannel file = FileChannel.open(copy)) {
      ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
      file.read(trailer, file.size() - TRAILER_BYTES);
      long start = file.size() - TRAILER_BYTES - Integer.toUnsignedLong(trailer.getInt(0));
      if (start < 0 || !new String(trailer.array(), 4, 4, UTF_8).equals("PAR1")) {
        throw new IOException("a data file does not end as a Parquet file does");
      }
      return new ByteRange(start, file.size());
    }
  }

  /** The bytes that belong to these top-level columns alone. Needs the footer. */
  static List<ByteRange> ofColumns(Path copy, Set<String> columns) throws IOException {
    List<ByteRange> ranges = new ArrayList<>();
    try (FileChannel file = FileChannel.open(copy)) {
      InputStream footer =
          new BufferedInputStream(Channels.newInputStream(file.position(footer(copy).start())));
      for (RowGroup group : Util.readFileMetaData(footer).getRow_groups()) {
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
