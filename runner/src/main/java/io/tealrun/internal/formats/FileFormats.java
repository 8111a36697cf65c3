package io.tealrun.internal.formats;

import java.util.Optional;

/** Tells a file's format from the function that reads it. */
public final class FileFormats {

  private FileFormats() {}

  /** Empty for a function that guesses nothing, such as {@code read_text}. */
  public static Optional<FileFormat> readBy(String function) {
    return switch (function) {
      case "read_csv", "read_csv_auto" -> Optional.of(new CsvFormat());
      case "read_xlsx" -> Optional.of(new XlsxFormat());
      case "read_json", "read_json_auto", "read_ndjson", "read_ndjson_auto" ->
          Optional.of(new JsonFormat());
      case "read_parquet", "parquet_scan" -> Optional.of(new ParquetFormat());
      default -> Optional.empty();
    };
  }
}
