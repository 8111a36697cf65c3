package io.tealrun.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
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

  /** Numbers come first, each after those that it can hold. */
  enum Kind {
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BOOLEAN,
    VARCHAR,
    UUID,
    BLOB,
    DATE,
    TIME,
    TIMETZ,
    TIMESTAMP,
    TIMESTAMPTZ,
    INTERVAL,
    LIST,
    MAP,
    STRUCT,
    /** Values of any kind, kept as JSON text. */
    JSON,
    /** Only nulls so far. */
    UNKNOWN;

    boolean isExactNumber() {
      return compareTo(DECIMAL) <= 0;
    }

    boolean isNumber() {
      return compareTo(DOUBLE) <= 0;
    }

    boolean isScalar() {
      return compareTo(LIST) < 0;
    }
  }

  /**
   * What differs between sources.
   *
   * @param usualScale for decimals with fractions, where their digits allow
   * @param emptyStruct the type in place of a struct without fields, which SQL lacks
   */
  record Rules(int maxFields, int usualScale, String emptyStruct) {}

  /** Why a name cannot be a field. */
  enum BadName {
    EMPTY,
    DIFFERS_ONLY_IN_CASE,
    ONE_TOO_MANY
  }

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

  /** Adds a field unless it is there already, or says why it cannot. */
  Optional<BadName> addField(String name) {
    if (fields.containsKey(name)) {
      return Optional.empty();
    } else if (name.isEmpty() || name.contains("\0")) {
      return Optional.of(BadName.EMPTY);
    } else if (!namesInAnyCase.add(name)) {
      return Optional.of(BadName.DIFFERS_ONLY_IN_CASE);
    } else if (fields.size() == rules.maxFields()) {
      return Optional.of(BadName.ONE_TOO_MANY);
    }
    fields.put(name, child(name));
    return Optional.empty();
  }

  Shape field(String name) {
    return requireNonNull(fields.get(name));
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

  String pathOf(String child) {
    return isRow() ? child : path + "." + child;
  }

  private Shape child(String name) {
    return new Shape(rules, pathOf(name), depth + 1);
  }

  /** The SQL type. What was only ever null is left untyped if {@code stored} has it, else text. */
  String type(@Nullable DuckType stored) {
    return type(stored, UnaryOperator.identity());
  }

  /** The SQL type with the same nesting, in which every single value is text. */
  String textType() {
    return type(null, scalar -> "VARCHAR");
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
