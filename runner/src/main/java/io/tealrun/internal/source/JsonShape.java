package io.tealrun.internal.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The type that holds every value seen at one place in the records, exactly. DuckDB's own detection
 * would take decimals through a double and guess at dates.
 */
final class JsonShape {
  private static final int MAX_DIGITS = 38;
  // Room for later loads into the same table.
  private static final int USUAL_SCALE = 9;
  private static final int MAX_FIELDS = 2_000;
  private static final int MAX_DEPTH = 32;

  private enum Kind {
    NULL,
    BOOLEAN,
    NUMBER,
    TEXT,
    LIST,
    OBJECT,
    JSON
  }

  private final int depth;
  private final Map<String, JsonShape> fields = new LinkedHashMap<>();
  private final Set<String> namesIgnoringCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private Kind kind = Kind.NULL;
  private @Nullable JsonShape element;
  private boolean allLongs = true;
  private boolean fractions;
  private long wholeDigits;
  private int scale;

  JsonShape(int depth) {
    this.depth = depth;
  }

  Map<String, JsonShape> fields() {
    return fields;
  }

  void add(JsonNode value) {
    if (value.isNull()) {
      return;
    }
    kind = widen(kindOf(value));
    switch (kind) {
      case NUMBER -> addNumber(value);
      case LIST -> value.forEach(element()::add);
      case OBJECT -> addObject(value);
      default -> fields.clear();
    }
  }

  private Kind kindOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> Kind.BOOLEAN;
      case NUMBER -> Kind.NUMBER;
      case ARRAY -> depth < MAX_DEPTH ? Kind.LIST : Kind.JSON;
      case OBJECT -> depth < MAX_DEPTH ? Kind.OBJECT : Kind.JSON;
      default -> Kind.TEXT;
    };
  }

  private Kind widen(Kind seen) {
    if (kind == Kind.NULL || kind == seen) {
      return seen;
    }
    return isScalar(kind) && isScalar(seen) ? Kind.TEXT : Kind.JSON;
  }

  private static boolean isScalar(Kind kind) {
    return kind == Kind.BOOLEAN || kind == Kind.NUMBER || kind == Kind.TEXT;
  }

  private void addNumber(JsonNode value) {
    BigDecimal number = value.decimalValue();
    fractions |= !value.isIntegralNumber();
    allLongs &= value.isIntegralNumber() && value.canConvertToLong();
    wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    if (wholeDigits + scale > MAX_DIGITS) {
      kind = Kind.TEXT;
    }
  }

  private void addObject(JsonNode object) {
    for (var field : object.properties()) {
      String name = field.getKey();
      if (!fields.containsKey(name)
          && (name.isEmpty() || fields.size() == MAX_FIELDS || !namesIgnoringCase.add(name))) {
        if (depth == 0) {
          throw new TealrunException(
              "The field '"
                  + name
                  + "' cannot be a column. A table needs names that are not empty and differ by more than letter case, "
                  + MAX_FIELDS
                  + " at most.");
        }
        kind = Kind.JSON;
        fields.clear();
        return;
      }
      fields.computeIfAbsent(name, unused -> new JsonShape(depth + 1)).add(field.getValue());
    }
  }

  private JsonShape element() {
    if (element == null) {
      element = new JsonShape(depth + 1);
    }
    return element;
  }

  /** The SQL type. What was only ever null is left untyped if the table has it, or else is text. */
  String type(@Nullable DuckType stored) {
    return switch (kind) {
      case NULL -> stored == null ? "VARCHAR" : "\"NULL\"";
      case BOOLEAN -> "BOOLEAN";
      case NUMBER -> allLongs ? "BIGINT" : "DECIMAL(" + MAX_DIGITS + "," + roomyScale() + ")";
      case TEXT, JSON -> "VARCHAR";
      case LIST ->
          element().type(stored instanceof DuckType.ListOf list ? list.element() : null) + "[]";
      case OBJECT -> fields.isEmpty() ? emptyObjectType(stored) : structType(stored);
    };
  }

  private long roomyScale() {
    return fractions ? Math.max(scale, Math.min(USUAL_SCALE, MAX_DIGITS - wholeDigits)) : 0;
  }

  private static String emptyObjectType(@Nullable DuckType stored) {
    return stored instanceof DuckType.Struct ? "\"NULL\"" : "VARCHAR";
  }

  private String structType(@Nullable DuckType stored) {
    return fields.entrySet().stream()
        .map(
            field ->
                Quote.identifier(field.getKey())
                    + " "
                    + field.getValue().type(member(stored, field.getKey())))
        .collect(joining(", ", "STRUCT(", ")"));
  }

  static @Nullable DuckType member(@Nullable DuckType parent, String name) {
    return parent instanceof DuckType.Struct struct
        ? struct.members().stream()
            .filter(member -> member.name().equalsIgnoreCase(name))
            .map(DuckType.Member::type)
            .findFirst()
            .orElse(null)
        : null;
  }

  /** Writes a value with its numbers as strings, which DuckDB casts without loss. */
  void write(JsonNode value, @Nullable DuckType stored, JsonGenerator out) throws IOException {
    if (value.isNull()
        || (kind == Kind.OBJECT
            && fields.isEmpty()
            && depth > 0
            && stored instanceof DuckType.Struct)) {
      out.writeNull();
    } else if (kind == Kind.LIST) {
      out.writeStartArray();
      for (JsonNode item : value) {
        element().write(item, stored instanceof DuckType.ListOf list ? list.element() : null, out);
      }
      out.writeEndArray();
    } else if (kind == Kind.OBJECT) {
      out.writeStartObject();
      for (var field : value.properties()) {
        out.writeFieldName(field.getKey());
        Objects.requireNonNull(fields.get(field.getKey()))
            .write(
                field.getValue(),
                field.getValue().isContainerNode() ? member(stored, field.getKey()) : null,
                out);
      }
      out.writeEndObject();
    } else if (kind == Kind.NUMBER) {
      out.writeString(value.decimalValue().toPlainString());
    } else {
      out.writeString(kind == Kind.JSON ? value.toString() : value.asText());
    }
  }
}
