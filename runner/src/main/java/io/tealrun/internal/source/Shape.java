package io.tealrun.internal.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The inferred SQL type of a row, column, field or list element, which widens to hold every value
 * seen there exactly. {@link JavaRows} and {@link JsonRows} feed it, and each decides what to do
 * with a value that does not fit.
 */
final class Shape {
  static final int MAX_DEPTH = 32;
  private static final String UNTYPED = "\"NULL\"";

  /**
   * What differs between sources.
   *
   * @param usualScale for decimals with fractions, where their digits allow
   * @param emptyStruct the type in place of a struct without fields, which SQL lacks
   */
  record Rules(int maxFields, int usualScale, String emptyStruct) {}

  private final Rules rules;
  private final String path;
  private final int depth;
  private final Map<String, Shape> fields = new LinkedHashMap<>();
  private final Set<String> namesInAnyCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final DecimalDigits digits = new DecimalDigits();
  private Kind kind = Kind.UNKNOWN;
  private boolean hasFractions;
  private @Nullable Shape keys;
  private @Nullable Shape elements;

  private Shape(Rules rules, String path, int depth) {
    this.rules = rules;
    this.path = path;
    this.depth = depth;
  }

  static Shape row(Rules rules) {
    var row = new Shape(rules, "", 0);
    row.kind = Kind.STRUCT;
    return row;
  }

  Kind kind() {
    return kind;
  }

  /** The dotted name for messages, which is empty for a row. */
  String path() {
    return path;
  }

  boolean isRow() {
    return depth == 0;
  }

  /** Whether this is shallow enough to be a list, map or struct. */
  boolean canNest() {
    return depth < MAX_DEPTH;
  }

  /** Widens to hold values of that kind too. False, with nothing changed, if no kind holds both. */
  boolean widen(Kind seen) {
    if (kind == Kind.UNKNOWN || kind == seen) {
      kind = seen;
    } else if (kind.isNumber() && seen.isNumber()) {
      Kind wider = seen.compareTo(kind) > 0 ? seen : kind;
      kind = wider == Kind.FLOAT ? Kind.DOUBLE : wider;
    } else {
      return false;
    }
    return true;
  }

  /** Falls back on text, for values that have no kind in common. */
  void widenToText(Kind seen) {
    kind = kind.isScalar() && seen.isScalar() ? Kind.VARCHAR : Kind.JSON;
    fields.clear();
  }

  /** Makes room for an exact number, and tells whether a DECIMAL still holds them all. */
  boolean addNumber(BigDecimal number, boolean mayHaveFraction) {
    hasFractions |= mayHaveFraction;
    return digits.add(number);
  }

  boolean hasFractions() {
    return hasFractions;
  }

  DecimalDigits digits() {
    return digits;
  }

  Map<String, Shape> fields() {
    return fields;
  }

  /**
   * The field of that name, added if it is new. A {@link BadValueException} says why it cannot be.
   */
  Shape field(String name) {
    Shape field = fields.get(name);
    if (field != null) {
      return field;
    } else if (name.isEmpty() || name.contains("\0")) {
      throw new BadValueException(path, "a key that is empty or holds NUL cannot name a column.");
    } else if (!namesInAnyCase.add(name)) {
      throw new BadValueException(
          pathOf(name), "an earlier name differs from this one only in case, which SQL ignores.");
    } else if (fields.size() == rules.maxFields()) {
      throw new BadValueException(
          path, "there are over " + rules.maxFields() + " different keys. Make each entry a row.");
    }
    return fields.computeIfAbsent(name, this::child);
  }

  Shape keys() {
    if (keys == null) {
      keys = child("key");
    }
    return keys;
  }

  /** The shape of a list's elements, or of a map's values. */
  Shape elements() {
    if (elements == null) {
      elements = child(kind == Kind.LIST ? "element" : "value");
    }
    return elements;
  }

  private String pathOf(String child) {
    return isRow() ? child : path + "." + child;
  }

  private Shape child(String name) {
    return new Shape(rules, pathOf(name), depth + 1);
  }

  /** The SQL type. What was only ever null is left untyped if {@code stored} has it, else text. */
  String type(@Nullable DuckType stored) {
    return type(stored, UnaryOperator.identity());
  }

  /**
   * The SQL that gives a text its type. That of a nested value is JSON with every single value a
   * string.
   */
  String fromText(String text) {
    // from_json would turn a value that does not fit into NULL, so CAST gives the types.
    String parts = TextNode.valueOf(type(null, scalar -> "VARCHAR")).toString();
    boolean isNested = kind == Kind.LIST || kind == Kind.MAP || kind == Kind.STRUCT;
    return "CAST(%s AS %s)"
        .formatted(
            isNested ? "from_json(%s, %s)".formatted(text, Quote.string(parts)) : text, type(null));
  }

  private String type(@Nullable DuckType stored, UnaryOperator<String> scalar) {
    return switch (kind) {
      case UNKNOWN -> stored == null ? "VARCHAR" : UNTYPED;
      case JSON -> "VARCHAR";
      case DECIMAL -> scalar.apply(digits.type(hasFractions ? rules.usualScale() : 0));
      case LIST -> elements().type(elementOf(stored), scalar) + "[]";
      case MAP -> "MAP(" + keys().type(null, scalar) + ", " + elements().type(null, scalar) + ")";
      case STRUCT -> structType(stored, scalar);
      default -> scalar.apply(kind.name());
    };
  }

  private String structType(@Nullable DuckType stored, UnaryOperator<String> scalar) {
    if (fields.isEmpty()) {
      return stored instanceof DuckType.Struct ? UNTYPED : rules.emptyStruct();
    }
    return fields.keySet().stream()
        .map(
            name -> Quote.identifier(name) + " " + field(name).type(memberOf(stored, name), scalar))
        .collect(joining(", ", "STRUCT(", ")"));
  }

  static @Nullable DuckType elementOf(@Nullable DuckType stored) {
    return stored instanceof DuckType.ListOf list ? list.element() : null;
  }

  static @Nullable DuckType memberOf(@Nullable DuckType stored, String name) {
    if (stored instanceof DuckType.Struct struct) {
      for (DuckType.Member member : struct.members()) {
        if (member.name().equalsIgnoreCase(name)) {
          return member.type();
        }
      }
    }
    return null;
  }
}
