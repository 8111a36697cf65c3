package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a checkpoint into the JSON that a commit would hold. Dates, times and decimals
 * occur only as bounds in statistics, so one that cannot be read for certain is left out.
 */
final class ParquetJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Set<String> JULIAN_KEYS =
      Set.of("org.apache.spark.legacyDateTime", "org.apache.spark.legacyINT96");

  /** From here on, Spark's old and new calendars agree in every time zone. */
  private static final LocalDate CALENDARS_AGREE = LocalDate.of(1900, 1, 2);

  private final LocalDate earliest;

  /** For the rows of a file that has these keys in its footer. */
  ParquetJson(Map<String, String> footer) {
    earliest = Collections.disjoint(footer.keySet(), JULIAN_KEYS) ? LocalDate.MIN : CALENDARS_AGREE;
  }

  ObjectNode read(Group struct) {
    ObjectNode object = Json.object();
    for (int field = 0; field < struct.getType().getFieldCount(); field++) {
      JsonNode value = first(struct, field);
      if (!value.isNull()) {
        object.set(struct.getType().getFieldName(field), value);
      }
    }
    return object;
  }

  private JsonNode first(Group parent, int field) {
    return parent.getFieldRepetitionCount(field) == 0 ? NODES.nullNode() : value(parent, field, 0);
  }

  private JsonNode value(Group parent, int field, int index) {
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      return primitive(type.asPrimitiveType(), parent, field, index);
    }
    GroupType shape = type.asGroupType();
    Group group = parent.getGroup(field, index);
    if (shape.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
      return list(group);
    } else if (shape.getType(0).isRepetition(Type.Repetition.REPEATED)) {
      return map(group);
    }
    return isVariant(shape) ? NODES.nullNode() : read(group);
  }

  private static boolean isVariant(GroupType shape) {
    return shape.containsField("metadata")
        && shape.getType("metadata").isRepetition(Type.Repetition.REQUIRED);
  }

  /** Older writers repeat the element itself, and not a group around it. */
  private JsonNode list(Group list) {
    ArrayNode array = NODES.arrayNode();
    boolean bare = list.getType().getType(0).isPrimitive();
    for (int i = 0; i < list.getFieldRepetitionCount(0); i++) {
      array.add(bare ? value(list, 0, i) : first(list.getGroup(0, i), 0));
    }
    return array;
  }

  private JsonNode map(Group map) {
    ObjectNode object = Json.object();
    for (int i = 0; i < map.getFieldRepetitionCount(0); i++) {
      Group entry = map.getGroup(0, i);
      object.set(entry.getString(0, 0), first(entry, 1));
    }
    return object;
  }

  private JsonNode primitive(PrimitiveType type, Group parent, int field, int index) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> NODES.booleanNode(parent.getBoolean(field, index));
      case INT32 -> integer(meaning, parent.getInteger(field, index));
      case INT64 -> integer(meaning, parent.getLong(field, index));
      case FLOAT -> NODES.numberNode((double) parent.getFloat(field, index));
      case DOUBLE -> NODES.numberNode(parent.getDouble(field, index));
      case INT96 -> int96(NanoTime.fromBinary(parent.getInt96(field, index)));
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          meaning instanceof DecimalLogicalTypeAnnotation decimal
              ? NODES.numberNode(
                  new BigDecimal(
                      new BigInteger(parent.getBinary(field, index).getBytes()),
                      decimal.getScale()))
              : NODES.textNode(parent.getString(field, index));
    };
  }

  private JsonNode integer(@Nullable LogicalTypeAnnotation meaning, long value) {
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return NODES.numberNode(BigDecimal.valueOf(value, decimal.getScale()));
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      LocalDate date = LocalDate.ofEpochDay(value);
      return date.isBefore(earliest) ? NODES.nullNode() : NODES.textNode(date.toString());
    } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
      Instant time = Instant.EPOCH.plus(value, ChronoUnit.valueOf(timestamp.getUnit().name()));
      return timestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC), timestamp.isAdjustedToUTC());
    }
    return NODES.numberNode(value);
  }

  private JsonNode int96(NanoTime time) {
    LocalDate day = LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, time.getJulianDay());
    return timestamp(day.atStartOfDay().plusNanos(time.getTimeOfDayNanos()), /* utc= */ true);
  }

  private JsonNode timestamp(LocalDateTime time, boolean utc) {
    return time.toLocalDate().isBefore(earliest)
        ? NODES.nullNode()
        : NODES.textNode(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + (utc ? "Z" : ""));
  }
}
