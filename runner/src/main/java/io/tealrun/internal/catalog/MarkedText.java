package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives Spark's CHAR(n) and collated text types by which they can be found in a plan. DuckDB's
 * binder then carries each mark as far as Spark carries the real type: an ENUM through plain
 * references, and a collation also through functions of text.
 */
final class MarkedText {
  /** A spelling that no query has a reason to use. */
  private static final String COLLATION = "noaccent.nfc";

  private static final Pattern CHAR = Pattern.compile("CHAR\\((\\d{1,9})\\)");

  private MarkedText() {}

  /** The CHAR(n) types in a column, at any depth. */
  static Stream<BoundedString> charsIn(Field column) {
    return column
        .declaredType()
        .declared()
        .leaves()
        .flatMap(
            type ->
                type instanceof BoundedString text && text.padded()
                    ? Stream.of(text)
                    : Stream.empty());
  }

  static boolean isIn(Field column) {
    return column.anyCollation().isPresent() || charsIn(column).findAny().isPresent();
  }

  /** The SQL of a value of the column's type, with its marks. */
  static String valueOf(Field column) {
    return isIn(column)
        ? valueOf(column.declaredType(), column.collation().isPresent())
        : "NULL::" + column.type().sql();
  }

  private static String valueOf(DeltaType type, boolean collated) {
    if (type instanceof Struct struct) {
      return struct.fields().stream()
          .map(field -> identifier(field.name()) + " := " + valueOf(field))
          .collect(joining(", ", "struct_pack(", ")"));
    } else if (type instanceof ArrayOf array) {
      return "[" + valueOf(array.element(), collated) + "]";
    } else if (type instanceof MapOf map) {
      return "MAP {" + valueOf(map.key(), collated) + ": " + valueOf(map.value(), collated) + "}";
    } else if (collated && type.sql().equals(Primitive.STRING.sql())) {
      return "(NULL::VARCHAR COLLATE " + identifier(COLLATION) + ")";
    }
    return "NULL::"
        + (type instanceof BoundedString text && text.padded()
            ? "ENUM('" + text.spelling() + "')"
            : type.sql());
  }

  /** Whether any part of the value of an expression in a plan is collated. */
  static boolean isCollated(JsonNode expression) {
    return expression.path("return_type").findValuesAsText("collation").contains(COLLATION);
  }

  /** As {@link #isCollated}, counting a collation that the query itself gives too. */
  static boolean hasAnyCollation(JsonNode expression) {
    return expression.path("return_type").findValuesAsText("collation").stream()
        .anyMatch(name -> !name.matches("(?i)|binary|c|posix"));
  }

  /** The type of an expression in a plan, if that is CHAR(n). */
  static Optional<BoundedString> charType(JsonNode expression) {
    Matcher spelling = CHAR.matcher(expression.at("/return_type/type_info/values/0").asText());
    return spelling.matches()
        ? Optional.of(new BoundedString(Integer.parseInt(spelling.group(1)), /* padded= */ true))
        : Optional.empty();
  }
}
