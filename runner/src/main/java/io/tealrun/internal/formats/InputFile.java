package io.tealrun.internal.formats;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Failures;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A local file that SQL reads.
 *
 * @param name what errors and the column {@code filename} call it: the user's path or URL
 * @param partitions its Hive folders, such as {@code day=3}
 * @param beforeLine what stands between its name and the number of a line, in a message
 */
public record InputFile(Path path, String name, List<String> partitions, String beforeLine) {
  private static final int BUFFER_BYTES = 1 << 16;

  public InputFile(Path path, String name, List<String> partitions) {
    this(path, name, partitions, ":");
  }

  /** The same workbook, for messages about one sheet. */
  InputFile inSheet(String sheet) {
    return new InputFile(path, name + ", sheet " + sheet, partitions, ", row ");
  }

  /** The same sheet, for messages about the cells of one column. */
  InputFile inColumn(String letters) {
    return new InputFile(path, name, partitions, ", cell " + letters);
  }

  /** The SQL of these files as a reader's argument. As plain text, a path would be a wildcard. */
  static String listOf(List<InputFile> files) {
    return "list_transform("
        + Quote.list(files.stream().map(file -> file.path().toString()).toList())
        + ", lambda path: {filename: path})";
  }

  /** Where a line is, as a message says it. Line 0 is one that is not known. */
  String place(long line) {
    return line == 0 ? name : name + beforeLine + line;
  }

  /** The compression that its name shows, as DuckDB's option {@code compression} spells it. */
  String compression() {
    return compressionOf(path.toString());
  }

  static String compressionOf(String file) {
    return file.endsWith(".gz") ? "gzip" : file.endsWith(".zst") ? "zstd" : "none";
  }

  /** Its content, which the caller closes. */
  InputStream open(String compression) throws IOException {
    return decompressed(Files.newInputStream(path), compression);
  }

  static InputStream decompressed(InputStream stored, String compression) throws IOException {
    try {
      return switch (compression) {
        // The JDK's stream takes a damaged header of a later member for the end of the file.
        case "gzip" ->
            GzipCompressorInputStream.builder()
                .setInputStream(new BufferedInputStream(stored, BUFFER_BYTES))
                .setDecompressConcatenated(true)
                .get();
        case "zstd" -> new ZstdInputStreamNoFinalizer(stored);
        default -> stored;
      };
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  QueryException error(String problem) {
    return new QueryException(name + ": " + problem);
  }

  QueryException error(long line, String problem) {
    return new QueryException(place(line) + ": " + problem);
  }

  /** The error for a zip file or workbook that could not be unpacked or parsed. */
  TealrunException damaged(String kind, Exception cause) {
    Throwable root = ExceptionUtils.getRootCause(cause);
    if (root instanceof IOException io
        && (io instanceof FileSystemException || Thread.currentThread().isInterrupted())) {
      return Failures.ofIo("Cannot read " + name + ": " + io, io);
    }
    // A parser's message may quote a cell.
    String reason =
        root instanceof IOException ? root.getMessage() : "its XML is not what Excel writes";
    return new QueryException(
        "%s: The %s cannot be read, and may be damaged or cut short: %s. Get a new copy of it."
            .formatted(name, kind, reason),
        cause);
  }
}
