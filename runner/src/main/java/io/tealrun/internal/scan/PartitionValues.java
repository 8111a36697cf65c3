package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.string;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
    return column.type() == Primitive.TIMESTAMP ? withOffset(text) : text;
  }

  /** In the log, a timestamp without an offset is UTC. DuckDB would take the session's zone. */
  static String withOffset(String timestamp) {
    return HAS_OFFSET.matcher(timestamp).find() ? timestamp : timestamp + "+00";
  }

  /** The column's value in the file at {@code fileIndex}, an expression that counts from 0. */
  static String sql(Session session, Field column, List<DataFile> files, String fileIndex) {
    List<@Nullable String> values = new ArrayList<>();
    files.forEach(file -> values.add(textIn(file, column).orElse(null)));
    String type = column.type().sql();
    List<@Nullable String> distinct = new ArrayList<>(new LinkedHashSet<>(values));
    if (column.type() != Primitive.STRING) {
      // A bad value would otherwise fail the user's query, with no word of which table has it.
      session.strings("SELECT len(" + list(distinct, type) + ")");
    }
    if (distinct.size() > 1) {
      return "(" + list(values, type) + ")[" + fileIndex + " + 1]";
    }
    String only = distinct.get(0);
    return (only == null ? "NULL" : string(only)) + "::" + type;
  }

  private static String list(List<@Nullable String> values, String type) {
    return SqlLists.of(values, "VARCHAR") + "::" + type + "[]";
  }
}
