package io.tealrun.internal.formats;

import java.util.Locale;
import java.util.Optional;

/** Tells a file's format from the function that reads it, or from its name. */
public final class FileFormats {
  private FileFormats() {}

  /** Empty for a function that guesses nothing, such as {@code read_text}. */
  public static Optional<FileFormat> readBy(String function) {
    return switch (function) {
      case "read_csv", "read_csv_auto" -> Optional.of(new CsvFormat());
      default -> Optional.empty();
    };
  }

  /** The function that {@code FROM 'name'} stands for; empty if the name does not tell. */
  public static Optional<String> functionFor(String name) {
    return switch (extension(name)) {
      case "csv", "tsv" -> Optional.of("read_csv_auto");
      case "json", "jsonl", "ndjson" -> Optional.of("read_json_auto");
      case "parquet" -> Optional.of("read_parquet");
      default -> Optional.empty();
    };
  }

  /** In lower case, and before any ending that says how it is compressed. */
  public static String extension(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceFirst("\\.(gz|zst)$", "")
        .replaceFirst("(?s).*\\.", "");
  }
}
