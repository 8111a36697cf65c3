package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.internal.delta.ColumnPath;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.IndexedColumns;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Json;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns what DuckDB reports of a file into Delta's statistics. Other engines skip files by them, so
 * each bound is true or absent.
 */
final class FileStatistics {
  private static final int STRING_PREFIX = 32;
  private static final Pattern PLAIN_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern PLAIN_TIMESTAMP =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) ([\\d:.]+)(\\+00)?");
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private enum Side {
    MIN,
    MAX
  }

  private final List<ColumnPath> indexed;

  FileStatistics(TableDefinition definition) {
    // Bounds in the order of bytes would mislead a reader that compares under a collation.
    indexed =
        IndexedColumns.of(definition).stream()
            .filter(leaf -> !leaf.type().isNested() && leaf.field().collation().isEmpty())
            .toList();
  }

  /** {@code reported} is DuckDB's map from quoted column path to that column's figures. */
  String json(long rows, Map<String, Map<String, String>> reported) {
    ObjectNode stats = Json.object().put("numRecords", rows);
    for (ColumnPath leaf : indexed) {
      Map<String, String> column =
          reported.get(leaf.physicalPath().stream().map(Quote::identifier).collect(joining(".")));
      if (column != null) {
        addLeaf(stats, leaf.type(), leaf.physicalPath(), column);
      }
    }
    return Json.print(stats);
  }

  private static void addLeaf(
      ObjectNode stats, DeltaType type, List<String> path, Map<String, String> column) {
    String nulls = column.get("null_count");
    if (nulls != null && type != Primitive.VARIANT) {
      put(stats, "nullCount", path, DecimalNode.valueOf(new BigDecimal(nulls)));
    }
    String least = column.get("min");
    String greatest = column.get("max");
    // Parquet's bounds leave NaN out, yet SQL sorts it above every number.
    if (least != null && greatest != null && !"true".equals(column.get("has_nan"))) {
      Optional<JsonNode> min = bound(type, least, Side.MIN);
      Optional<JsonNode> max = bound(type, greatest, Side.MAX);
      if (min.isPresent() && max.isPresent()) {
        put(stats, "minValues", path, min.get());
        put(stats, "maxValues", path, max.get());
      }
    }
  }

  private static void put(ObjectNode stats, String section, List<String> path, JsonNode value) {
    ObjectNode parent = stats.withObjectProperty(section);
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(path.get(path.size() - 1), value);
  }

  private static Optional<JsonNode> bound(DeltaType type, String text, Side side) {
    if (!(type instanceof Primitive primitive)) {
      return Optional.of(DecimalNode.valueOf(new BigDecimal(text)));
    }
    return switch (primitive) {
      case BYTE, SHORT, INTEGER, LONG -> Optional.of(DecimalNode.valueOf(new BigDecimal(text)));
      // A float is widened first: its shortest spelling, read as a double, is another number.
      case FLOAT ->
          text.endsWith("inf")
              ? Optional.empty()
              : Optional.of(DoubleNode.valueOf(Float.parseFloat(text)));
      case DOUBLE ->
          text.endsWith("inf")
              ? Optional.empty()
              : Optional.of(DoubleNode.valueOf(Double.parseDouble(text)));
      case STRING -> stringBound(text, side).map(TextNode::valueOf);
      case DATE -> Optional.of(text).filter(PLAIN_DATE.asMatchPredicate()).map(TextNode::valueOf);
      case TIMESTAMP -> timestampBound(text, side).map(time -> TextNode.valueOf(time + "Z"));
      case TIMESTAMP_NTZ -> timestampBound(text, side).map(TextNode::valueOf);
      case BOOLEAN, BINARY, VARIANT, VOID -> Optional.empty();
    };
  }

  private static Optional<String> stringBound(String text, Side side) {
    int[] points = text.codePoints().limit(STRING_PREFIX + 1).toArray();
    if (points.length <= STRING_PREFIX) {
      return Optional.of(text);
    } else if (side == Side.MIN) {
      return Optional.of(new String(points, 0, STRING_PREFIX));
    }
    // Raising a character below the surrogates gives a bound in both UTF-8 and UTF-16 order.
    for (int last = STRING_PREFIX - 1; last >= 0; last--) {
      if (points[last] < Character.MIN_SURROGATE - 1) {
        points[last]++;
        return Optional.of(new String(points, 0, last + 1));
      }
    }
    return Optional.empty();
  }

  /** The log keeps milliseconds, so a bound is rounded outwards. */
  private static Optional<String> timestampBound(String text, Side side) {
    Matcher parts = PLAIN_TIMESTAMP.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    LocalDateTime exact = LocalDateTime.parse(parts.group(1) + "T" + parts.group(2));
    LocalDateTime rounded =
        exact.plusNanos(side == Side.MAX ? 999_999 : 0).truncatedTo(ChronoUnit.MILLIS);
    return rounded.getYear() > 9999 ? Optional.empty() : Optional.of(MILLISECONDS.format(rounded));
  }
}
