package io.tealrun.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The folder of a partition, such as {@code region=north/}. Readers take values from the log, so
 * the name is only for people, and is kept to what every file system and store accepts.
 */
final class PartitionFolder {
  private static final int MAX_NAME = 100;
  private static final int MAX_PATH = 400;

  private PartitionFolder() {}

  /** Empty, or ending in a slash. {@code values} are by physical name, in the table's order. */
  static String of(Map<String, @Nullable String> values) {
    var path = new StringBuilder();
    values.forEach(
        (column, value) -> {
          String name =
              escape(column) + "=" + (value == null ? "__HIVE_DEFAULT_PARTITION__" : escape(value));
          // Other engines' vacuum passes over names that look hidden.
          if (name.length() <= MAX_NAME
              && path.length() + name.length() <= MAX_PATH
              && !name.startsWith("_")) {
            path.append(name).append('/');
          }
        });
    return path.toString();
  }

  private static String escape(String text) {
    var escaped = new StringBuilder();
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      char c = (char) bytes[i];
      boolean innerDot = c == '.' && i > 0 && i < bytes.length - 1;
      if (innerDot || c == '-' || c == '_' || (c < 128 && Character.isLetterOrDigit(c))) {
        escaped.append(c);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(bytes[i]));
      }
    }
    return escaped.toString();
  }
}
