package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How data files are laid out. */
public final class ParquetLayout {
  private static final String DEFAULT_CODEC = "snappy";
  private static final long ROW_GROUP_ROWS = 2_000_000;
  private static final long FEWEST_ROW_GROUP_ROWS = 1_000_000;

  /** Threads take their input in pieces of about this size, so one may get that much less. */
  private static final long UNEVEN_ROWS = 130_000;

  private static final long ROW_GROUP_BYTES = 256_000_000;
  static final long FILE_BYTES = 400_000_000;
  private static final long WORTH_A_FILE_BYTES = 64_000_000;

  /** A thread holds a row group as rows, then encoded, and the query needs memory too. */
  private static final int ROW_GROUPS_IN_A_THREADS_MEMORY = 8;

  /** The layout where memory is plentiful. */
  public static final String ONE_FILE = oneFile(DEFAULT_CODEC, ROW_GROUP_ROWS, ROW_GROUP_BYTES);

  /** Added to the options of one file, it has a COPY fill as many as it needs. */
  public static final String MANY_FILES = "FILE_SIZE_BYTES " + FILE_BYTES;

  private ParquetLayout() {}

  /** The layout that fits in a session's memory. */
  static String oneFile(Session session, TableDefinition definition, long expectedRows) {
    return oneFile(
        codec(definition),
        rowGroupRows(expectedRows, threads(session)),
        Math.min(
            ROW_GROUP_BYTES, memory(session) / threads(session) / ROW_GROUPS_IN_A_THREADS_MEMORY));
  }

  /**
   * DuckDB encodes full row groups on all threads, but what the threads have left at the end in
   * turn. So each thread is to fill as many as the others, and have little left.
   */
  static long rowGroupRows(long expectedRows, long threads) {
    long share = Math.max(0, expectedRows / threads - UNEVEN_ROWS);
    long rows = share / (share / ROW_GROUP_ROWS + 1);
    return rows < FEWEST_ROW_GROUP_ROWS ? ROW_GROUP_ROWS : rows;
  }

  static long memory(Session session) {
    return Long.parseLong(
        session.setting(
            "coalesce(try(parse_formatted_bytes(current_setting('memory_limit'))::BIGINT), "
                + Long.MAX_VALUE
                + ")"));
  }

  private static long threads(Session session) {
    return Long.parseLong(session.setting("current_setting('threads')"));
  }

  static boolean fillsAFileForEachThread(Session session, long bytes) {
    return bytes >= 2 * WORTH_A_FILE_BYTES && bytes / threads(session) >= WORTH_A_FILE_BYTES;
  }

  static String codec(TableDefinition definition) {
    String codec =
        definition
            .properties()
            .getOrDefault("delta.parquet.compression.codec", DEFAULT_CODEC)
            .toLowerCase(Locale.ROOT);
    return codec.equals("none") ? "uncompressed" : codec;
  }

  /**
   * Large files and row groups suit Fabric; the limit in bytes bounds memory for wide rows. DuckDB
   * would make a column of a row group one page, all of which a read of a few rows has to
   * decompress.
   */
  private static String oneFile(String codec, long rowGroupRows, long rowGroupBytes) {
    return "FORMAT parquet, COMPRESSION %s, DATA_PAGE_SIZE_LIMIT 262144, ROW_GROUP_SIZE %s, ROW_GROUP_SIZE_BYTES %s"
        .formatted(string(codec), rowGroupRows, rowGroupBytes);
  }

  /** The entries of {@code FIELD_IDS} for those of a type's parts that are mapped. */
  static List<String> fieldIds(DeltaType type) {
    List<String> entries = new ArrayList<>();
    for (Field part : type.parts()) {
      List<String> inside = fieldIds(part.type());
      part.id().ifPresent(id -> inside.add(0, "__duckdb_field_id: " + id));
      // An element, key or value has no id of its own.
      if (type instanceof DeltaType.Struct ? part.id().isPresent() : !inside.isEmpty()) {
        entries.add(identifier(part.physicalName()) + ": {" + String.join(", ", inside) + "}");
      }
    }
    return entries;
  }
}
