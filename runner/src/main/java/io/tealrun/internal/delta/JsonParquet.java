package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns an action's JSON into a row of a checkpoint. Fields that the schema lacks are left out, as
 * is a statistic that its column's type cannot hold exactly. Any other misfit is an error.
 */
final class JsonParquet {
  private JsonParquet() {}

  static Group row(MessageType schema, Action action) {
    var row = new SimpleGroup(schema);
    add(row, schema.getFieldIndex(action.type().column), action.body(), /* optional= */ false);
    return row;
  }

  private static void add(Group parent, int field, JsonNode value, boolean optional) {
    if (value.isNull() || value.isMissingNode()) {
      return;
    }
    Type type = parent.getType().getType(field);
    if (!type.isPrimitive()) {
      fill(
          parent.addGroup(field),
          value,
          optional || type.getName().equals(CheckpointSchema.PARSED_STATS));
    } else if (value.isValueNode() || !optional) {
      try {
        addPrimitive(parent, field, type.asPrimitiveType(), value);
      } catch (ArithmeticException | DateTimeException | IllegalArgumentException misfit) {
        if (!optional) {
          throw new TealrunException("the log has " + value + " for " + type.getName(), misfit);
        }
      }
    }
  }

  private static void fill(Group group, JsonNode value, boolean optional) {
    GroupType type = group.getType();
    if (type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
      value.forEach(element -> add(group.addGroup(0), 0, element, optional));
    } else if (type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation) {
      value.forEachEntry(
          (key, item) -> {
            Group entry = group.addGroup(0);
            entry.add(0, key);
            add(entry, 1, item, optional);
          });
    } else {
      for (int field = 0; field < type.getFieldCount(); field++) {
        add(group, field, value.path(type.getFieldName(field)), optional);
      }
    }
  }

  private static void addPrimitive(Group parent, int field, PrimitiveType type, JsonNode value) {
    String text = value.asText();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> parent.add(field, Boolean.parseBoolean(text));
      case INT32 -> parent.add(field, integer(meaning, value).intValueExact());
      case INT64 -> parent.add(field, integer(meaning, value).longValueExact());
      case FLOAT -> parent.add(field, Float.parseFloat(text));
      case DOUBLE -> parent.add(field, Double.parseDouble(text));
      case BINARY -> parent.add(field, text);
      case FIXED_LEN_BYTE_ARRAY, INT96 ->
          parent.add(field, bigEndian(integer(meaning, value), type.getTypeLength()));
    }
  }

  /** The whole number by which Parquet stores the value. */
  private static BigInteger integer(@Nullable LogicalTypeAnnotation meaning, JsonNode value) {
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      BigDecimal exact = new BigDecimal(value.asText()).setScale(decimal.getScale());
      if (exact.precision() > decimal.getPrecision()) {
        throw new ArithmeticException("too many digits");
      }
      return exact.unscaledValue();
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return BigInteger.valueOf(LocalDate.parse(value.asText()).toEpochDay());
    } else if (meaning instanceof TimestampLogicalTypeAnnotation) {
      Instant time = instant(value.asText());
      return BigInteger.valueOf(time.getEpochSecond())
          .multiply(BigInteger.valueOf(1_000_000))
          .add(BigInteger.valueOf(time.getNano() / 1000));
    }
    return value.isIntegralNumber() ? value.bigIntegerValue() : new BigInteger(value.asText());
  }

  /**
   * Statistics put a T before the time, and partition values a space. No offset means UTC. A date
   * is from before its column was widened.
   */
  private static Instant instant(String text) {
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.contains(":") ? text.replace(' ', 'T') : text + "T00:00",
            Instant::from,
            LocalDateTime::from);
    return time instanceof LocalDateTime wallClock
        ? wallClock.toInstant(ZoneOffset.UTC)
        : Instant.from(time);
  }

  private static Binary bigEndian(BigInteger number, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[length - 1 - i] = number.shiftRight(Byte.SIZE * i).byteValue();
    }
    return Binary.fromConstantByteArray(bytes);
  }
}
