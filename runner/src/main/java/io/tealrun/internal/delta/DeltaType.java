package io.tealrun.internal.delta;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The type of a Delta column. */
public sealed interface DeltaType {
  /** The DuckDB type that holds the same values. */
  String sql();

  /** The types that take no arguments. Delta's name for each is its own in lower case. */
  enum Primitive implements DeltaType {
    BOOLEAN("BOOLEAN"),
    BYTE("TINYINT"),
    SHORT("SMALLINT"),
    INTEGER("INTEGER"),
    LONG("BIGINT"),
    FLOAT("FLOAT"),
    DOUBLE("DOUBLE"),
    STRING("VARCHAR"),
    BINARY("BLOB"),
    DATE("DATE"),
    TIMESTAMP("TIMESTAMPTZ"),
    TIMESTAMP_NTZ("TIMESTAMP"),
    VARIANT("VARIANT"),
    /** Only ever NULL, and never stored in data files. */
    VOID("\"NULL\"");

    private final String sql;

    Primitive(String sql) {
      this.sql = sql;
    }

    @Override
    public String sql() {
      return sql;
    }
  }

  /** An exact number. */
  record Decimal(int precision, int scale) implements DeltaType {
    @Override
    public String sql() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  /**
   * Spark's VARCHAR(n), or its CHAR(n) if padded. A schema stores these as strings, so only {@link
   * #declared} gives them.
   */
  record BoundedString(int length, boolean padded) implements DeltaType {
    @Override
    public String sql() {
      return Primitive.STRING.sql();
    }

    /** A string as a column of this type gives it back. */
    public String pad(String text) {
      int missing = length - text.codePointCount(0, text.length());
      return padded && missing > 0 ? text + " ".repeat(missing) : text;
    }

    /** The text that compares with its values by its bytes as the given one does in Spark. */
    public String comparable(String text) {
      return pad(text.replaceFirst(" +\\z", ""));
    }

    /** The SQL of {@link #pad}. */
    public String padSql(String value) {
      return padded
          ? "CASE WHEN length("
              + value
              + ") < "
              + length
              + " THEN rpad("
              + value
              + ", "
              + length
              + ", ' ') ELSE "
              + value
              + " END"
          : value;
    }

    /** Its name in Spark's SQL. */
    public String spelling() {
      return (padded ? "CHAR(" : "VARCHAR(") + length + ")";
    }
  }

  /** An array. */
  record ArrayOf(DeltaType element, boolean containsNull) implements DeltaType {
    @Override
    public String sql() {
      return element.sql() + "[]";
    }
  }

  /** A map. */
  record MapOf(DeltaType key, DeltaType value, boolean valueContainsNull) implements DeltaType {
    @Override
    public String sql() {
      return "MAP(" + key.sql() + ", " + value.sql() + ")";
    }
  }

  /** A struct, or a table's schema. */
  final class Struct implements DeltaType {
    private final List<Field> fields;

    /** Made at the first look-up. A race only makes it twice. */
    private volatile @Nullable Map<String, Field> byName;

    public Struct(List<Field> fields) {
      this.fields = List.copyOf(fields);
    }

    public List<Field> fields() {
      return fields;
    }

    /** The field of that name, ignoring case. */
    public Optional<Field> field(String name) {
      Map<String, Field> index = byName;
      if (index == null) {
        index = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
          index.putIfAbsent(field.name(), field);
        }
        byName = index;
      }
      return Optional.ofNullable(index.get(name));
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Struct struct && fields.equals(struct.fields);
    }

    @Override
    public int hashCode() {
      return fields.hashCode();
    }

    @Override
    public String toString() {
      return "Struct[fields=" + fields + "]";
    }

    @Override
    public String sql() {
      return fields.stream()
          .map(field -> identifier(field.name()) + " " + field.type().sql())
          .collect(joining(", ", "STRUCT(", ")"));
    }
  }

  default boolean isNested() {
    return this instanceof ArrayOf || this instanceof MapOf || this instanceof Struct;
  }

  /** A struct's fields, an array's element, or a map's key and value, as Parquet names them. */
  default List<Field> parts() {
    if (this instanceof ArrayOf array) {
      return List.of(Field.of("element", array.element()));
    } else if (this instanceof MapOf map) {
      return List.of(Field.of("key", map.key()), Field.of("value", map.value()));
    }
    return this instanceof Struct struct ? struct.fields() : List.of();
  }

  /** This type with other {@link #parts}. */
  default DeltaType withParts(List<Field> parts) {
    if (this instanceof ArrayOf array) {
      return new ArrayOf(parts.get(0).type(), array.containsNull());
    } else if (this instanceof MapOf map) {
      return new MapOf(parts.get(0).type(), parts.get(1).type(), map.valueContainsNull());
    }
    return this instanceof Struct ? new Struct(parts) : this;
  }

  /** This type with {@code change} applied to every field at any depth, innermost first. */
  default DeltaType mapFields(UnaryOperator<Field> change) {
    List<Field> parts = new ArrayList<>();
    for (Field part : parts()) {
      Field mapped = part.withType(part.type().mapFields(change));
      parts.add(this instanceof Struct ? change.apply(mapped) : mapped);
    }
    return withParts(parts);
  }

  /** This type with a {@link BoundedString} wherever its fields' metadata declares one. */
  default DeltaType declared() {
    return mapFields(field -> field.withType(field.declaredType()));
  }

  /** Every type in this one that has no parts. */
  default Stream<DeltaType> leaves() {
    return isNested() ? parts().stream().flatMap(part -> part.type().leaves()) : Stream.of(this);
  }

  /** Every field at any depth. */
  default Stream<Field> allFields() {
    if (this instanceof Struct struct) {
      return struct.fields().stream()
          .flatMap(field -> Stream.concat(Stream.of(field), field.type().allFields()));
    }
    return parts().stream().flatMap(part -> part.type().allFields());
  }
}
