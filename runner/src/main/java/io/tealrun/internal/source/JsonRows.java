package io.tealrun.internal.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.DuckType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fits JSON records to a {@link Shape}, keeping as text the values that have no type in common.
 * DuckDB's own detection would take decimals through a double and guess at dates.
 */
final class JsonRows {
  static final Shape.Rules RULES = new Shape.Rules(2_000, 9, "VARCHAR");

  private JsonRows() {}

  static void add(Shape shape, JsonNode value) {
    if (value.isNull()) {
      return;
    }
    Kind seen = kindOf(value, shape);
    if (!shape.widen(seen)
        || (seen.isNumber() && !shape.addNumber(value.decimalValue(), !value.isIntegralNumber()))) {
      shape.widenToText(seen);
    } else if (seen == Kind.LIST) {
      value.forEach(item -> add(shape.elements(), item));
    } else if (seen == Kind.STRUCT) {
      addFields(shape, value);
    }
  }

  private static Kind kindOf(JsonNode value, Shape shape) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> Kind.BOOLEAN;
      case NUMBER ->
          value.isIntegralNumber() && value.canConvertToLong() ? Kind.BIGINT : Kind.DECIMAL;
      case ARRAY -> shape.canNest() ? Kind.LIST : Kind.JSON;
      case OBJECT -> shape.canNest() ? Kind.STRUCT : Kind.JSON;
      default -> Kind.VARCHAR;
    };
  }

  private static void addFields(Shape shape, JsonNode object) {
    for (var field : object.properties()) {
      String name = field.getKey();
      Shape member;
      try {
        member = shape.field(name);
      } catch (BadValueException unfitName) {
        if (shape.isRow()) {
          throw new TealrunException(
              "The field '"
                  + name
                  + "' cannot be a column. A table needs names that are not empty and differ by more than letter case, "
                  + RULES.maxFields()
                  + " at most.");
        }
        shape.widenToText(Kind.STRUCT);
        return;
      }
      add(member, field.getValue());
    }
  }

  /**
   * Where the table has text, makes the values text as they were sent, and not by way of a type.
   */
  static void keepTextAsText(Shape shape, @Nullable DuckType stored, List<String> notices) {
    Kind kind = shape.kind();
    if (stored instanceof DuckType.Scalar scalar && scalar.name().equals("VARCHAR")) {
      if (kind == Kind.LIST || (kind == Kind.STRUCT && !shape.fields().isEmpty())) {
        notices.add("The table has text for " + shape.path() + ", so it was stored as JSON.");
      }
      if (kind != Kind.UNKNOWN) {
        shape.widenToText(kind);
      }
    } else if (kind == Kind.LIST) {
      keepTextAsText(shape.elements(), Shape.elementOf(stored), notices);
    } else if (kind == Kind.STRUCT) {
      shape
          .fields()
          .forEach((name, field) -> keepTextAsText(field, Shape.memberOf(stored, name), notices));
    }
  }

  /** A string's content, and any other value in JSON. */
  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  /**
   * Writes a value that was added, with its numbers as strings, which DuckDB casts without loss.
   */
  static void write(Shape shape, JsonNode value, @Nullable DuckType stored, JsonGenerator out)
      throws IOException {
    Kind kind = shape.kind();
    boolean emptyStruct = kind == Kind.STRUCT && shape.fields().isEmpty();
    if (value.isNull() || (emptyStruct && stored instanceof DuckType.Struct)) {
      out.writeNull();
    } else if (kind == Kind.LIST) {
      out.writeStartArray();
      for (JsonNode item : value) {
        write(shape.elements(), item, Shape.elementOf(stored), out);
      }
      out.writeEndArray();
    } else if (kind == Kind.STRUCT) {
      out.writeStartObject();
      for (var field : value.properties()) {
        String name = field.getKey();
        DuckType member = field.getValue().isContainerNode() ? Shape.memberOf(stored, name) : null;
        out.writeFieldName(name);
        write(shape.field(name), field.getValue(), member, out);
      }
      out.writeEndObject();
    } else if (kind.isNumber()) {
      out.writeString(value.decimalValue().toPlainString());
    } else {
      out.writeString(kind == Kind.JSON ? value.toString() : text(value));
    }
  }
}
