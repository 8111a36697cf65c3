package io.tealrun.internal.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.delta.ColumnPath;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.util.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The statistics and partition values of data files, as a SQL table with a row for each file and
 * only the columns that a {@link SkippingPredicate} asks for. Bounds are widened to allow for the
 * ways in which writers are known to cut them short.
 */
final class StatisticsTable {
  private record Statistic(String column, String type, Function<String, Optional<String>> widen) {}

  private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);
  private static final Pattern TIE_BREAKER =
      Pattern.compile("(?s)[\\x{0}-\\x{1F}].*|[\\x{7F}\\x{FFFD}?\\x{10FFFF}\\x{D800}-\\x{DFFF}]+$");
  private static final Pattern ANCIENT = Pattern.compile("-|(0\\d|1[0-8])\\d\\d-");
  private static final int DOUBLE_DIGITS = 15;

  private final TableDefinition definition;
  private final Map<String, Field> partitions = new LinkedHashMap<>();
  private final Map<List<String>, Statistic> statistics = new LinkedHashMap<>();

  StatisticsTable(TableDefinition definition) {
    this.definition = definition;
  }

  Field column(int position) {
    return definition.schema().fields().get(position);
  }

  boolean isPartition(int position) {
    return definition.partitionColumns().stream()
        .anyMatch(column(position).name()::equalsIgnoreCase);
  }

  /** Makes a partition column available under the plan's name for it. */
  void addPartition(int position) {
    partitions.put(ScanProbe.columnName(position), column(position));
  }

  String rows() {
    return add(List.of("numRecords"), "BIGINT", Optional::of);
  }

  String nulls(ColumnPath leaf) {
    return add(path("nullCount", leaf), "BIGINT", Optional::of);
  }

  String min(ColumnPath leaf) {
    return add(
        path("minValues", leaf),
        leaf.type().sql(),
        min ->
            leaf.type() == Primitive.STRING
                ? Optional.of(uncut(min))
                : loosened(min, leaf.type(), -1));
  }

  String max(ColumnPath leaf) {
    DeltaType type = leaf.type();
    if (type == Primitive.FLOAT || type == Primitive.DOUBLE) {
      return "NULL::" + type.sql(); // NaN is above every number, and most writers leave it out.
    }
    String max =
        add(
            path("maxValues", leaf),
            type.sql(),
            text ->
                type == Primitive.STRING
                    ? Optional.of(uncut(text) + HIGHEST.repeat(2))
                    : loosened(text, type, 1));
    // Spark drops the microseconds.
    return type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ
        ? "(" + max + " + INTERVAL 1 MILLISECOND)"
        : max;
  }

  /**
   * The part of a string bound that is surely a prefix of the value. It ends before a control
   * character, which sorts below the padding of a CHAR(n).
   */
  private static String uncut(String bound) {
    return TIE_BREAKER.matcher(bound).replaceFirst("");
  }

  /** A decimal's bound may have passed through a double, and a double's may be from a float. */
  private static Optional<String> loosened(String bound, DeltaType type, int direction) {
    try {
      if (type instanceof DeltaType.Decimal decimal && decimal.precision() > DOUBLE_DIGITS) {
        var exact = new BigDecimal(bound);
        BigDecimal slack =
            exact.abs().movePointLeft(DOUBLE_DIGITS).multiply(BigDecimal.valueOf(direction));
        return Optional.of(
            exact.add(slack).setScale(decimal.scale(), RoundingMode.HALF_UP).toPlainString());
      } else if (type == Primitive.FLOAT || type == Primitive.DOUBLE) {
        double min = Double.parseDouble(bound);
        return Optional.of(min - Math.ulp((float) min))
            .filter(Double::isFinite)
            .map(String::valueOf);
      } else if ((type == Primitive.DATE || type == Primitive.TIMESTAMP)
          && ANCIENT.matcher(bound).lookingAt()) {
        // It may be in the hybrid calendar, or have lost the seconds of its offset.
        return direction < 0 ? Optional.empty() : Optional.of("1900-01-03");
      }
      return Optional.of(type == Primitive.TIMESTAMP ? PartitionValues.withOffset(bound) : bound);
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }

  /** The column for the statistic at a path, which is added once however many filters ask. */
  private String add(List<String> path, String type, Function<String, Optional<String>> widen) {
    String column = "tealrun__fact_" + statistics.size();
    return statistics.computeIfAbsent(path, unused -> new Statistic(column, type, widen)).column();
  }

  private static List<String> path(String section, ColumnPath leaf) {
    return Stream.concat(Stream.of(section), leaf.physicalPath().stream()).toList();
  }

  private static Optional<String> text(JsonNode stats, List<String> path) {
    JsonNode value = stats;
    for (String name : path) {
      value = value.path(name);
    }
    return value.isTextual() || value.isNumber() ? Optional.of(value.asText()) : Optional.empty();
  }

  /** How many columns {@link #table} has. */
  int width() {
    return partitions.size() + statistics.size() + 1;
  }

  /** A query with a row for each file, numbered in {@code tealrun__file}. */
  String table(List<DataFile> files) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (DataFile file : files) {
      Map<String, String> row = new HashMap<>(Map.of("tealrun__file", String.valueOf(rows.size())));
      partitions.forEach(
          (name, field) ->
              PartitionValues.textIn(file, field).ifPresent(text -> row.put(name, text)));
      JsonNode stats = statistics.isEmpty() ? Json.object() : file.parsedStats();
      statistics.forEach(
          (path, statistic) ->
              text(stats, path)
                  .flatMap(statistic.widen())
                  .ifPresent(text -> row.put(statistic.column(), text)));
      rows.add(row);
    }
    ObjectNode shape = Json.object().put("tealrun__file", "INTEGER");
    var select = new StringBuilder("SELECT tealrun__file");
    for (Statistic statistic : statistics.values()) {
      shape.put(statistic.column(), "VARCHAR");
      select.append(cast("TRY_CAST", statistic.column(), statistic.type()));
    }
    // A partition value that will not cast is an error, because NULL would be a claim about it.
    partitions.forEach(
        (name, field) -> {
          shape.put(name, "VARCHAR");
          select.append(cast("CAST", name, field.type().sql()));
        });
    return select + " FROM (SELECT unnest(" + SqlLists.of(rows, shape) + ", recursive := true))";
  }

  private static String cast(String function, String column, String type) {
    String collation = type.equals("VARCHAR") ? " COLLATE \"binary\"" : "";
    return ", " + function + "(" + column + " AS " + type + ")" + collation + " AS " + column;
  }
}
