package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.string;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The values of partition columns, which come from the log and never from files or folders. */
public final class PartitionValues {
  private static final Pattern HAS_OFFSET = Pattern.compile(":.*[Z+-]");

  private PartitionValues() {}

  /** A file's value as text that DuckDB casts to the column's type, in any zone; empty for NULL. */
  public static Optional<String> textIn(DataFile file, Field column) {
    return file.partitionValue(column).map(value -> text(column, value));
  }

  private static String text(Field column, String logValue) {
    if (column.type() == Primitive.STRING) {
      return column.declaredType() instanceof BoundedString bounded
          ? bounded.pad(logValue)
          : logValue;
    } else if (column.type() == Primitive.BINARY) {
      return HexFormat.of().withPrefix("\\x").formatHex(logValue.getBytes(UTF_8));
    }
    // Java signs the years after 9999, and DuckDB does not.
    String text = logValue.startsWith("+") ? logValue.substring(1) : logValue;
    boolean needsZone = column.type() == Primitive.TIMESTAMP && !HAS_OFFSET.matcher(text).find();
    return needsZone ? text + "+00" : text;
  }

  /** The column's value in the file at {@code fileIndex}, an expression that counts from 0. */
  static String sql(Session session, Field column, List<DataFile> files, String fileIndex) {
    List<String> values =
        files.stream()
            .map(file -> textIn(file, column).map(text -> string(text)).orElse("NULL"))
            .toList();
    String type = column.type().sql();
    List<String> distinct = values.stream().distinct().toList();
    if (column.type() != Primitive.STRING) {
      // A bad value would otherwise fail the user's query, with no word of which table has it.
      session.strings("SELECT len(" + list(distinct, type) + ")");
    }
    return distinct.size() == 1
        ? values.get(0) + "::" + type
        : "(" + list(values, type) + ")[" + fileIndex + " + 1]";
  }

  private static String list(List<String> values, String type) {
    return values.stream().collect(joining(", ", "[", "]::" + type + "[]"));
  }
}
