package io.tealrun.internal.formats;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.tealrun.QueryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * A local file that SQL reads.
 *
 * @param name what errors and the column {@code filename} call it: the user's path or URL
 * @param partitions its Hive folders, such as {@code day=3}
 */
public record InputFile(Path path, String name, List<String> partitions) {
  private static final int BUFFER_BYTES = 1 << 16;

  /** The compression that its name shows, as DuckDB's option {@code compression} spells it. */
  String compression() {
    String file = path.toString();
    return file.endsWith(".gz") ? "gzip" : file.endsWith(".zst") ? "zstd" : "none";
  }

  /** Its content, which the caller closes. */
  InputStream open(String compression) throws IOException {
    InputStream stored = Files.newInputStream(path);
    try {
      return switch (compression) {
        case "gzip" -> new GZIPInputStream(stored, BUFFER_BYTES);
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
    return new QueryException(name + ":" + line + ": " + problem);
  }
}
