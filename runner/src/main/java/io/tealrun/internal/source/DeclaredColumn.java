package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.write.ExactValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A field of an API's records whose type is given under {@code columns}. Its single values reach
 * DuckDB as text, which is converted exactly or refused, as in a write.
 */
final class DeclaredColumn {
  private static final Pattern ZONE = Pattern.compile(":\\d\\d(\\.\\d+)?(Z|[+-]\\d| [A-Za-z])");
  private static final Pattern SPACE_BEFORE_OFFSET =
      Pattern.compile("(?<=:\\d\\d(\\.\\d{1,9})?) (?=[+-]\\d)");
  private static final Pattern MIDNIGHT =
      Pattern.compile(
          "(?<=^\\d{4}-\\d\\d-\\d\\d)[T ]00:00(:00(\\.0+)?)? ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)?$");
  private static final int MOST_PLAIN_PLACES = 100;
  private static final Pattern BELOW_MICROS = Pattern.compile("(?<=:\\d\\d\\.\\d{6})0*[1-9]\\d*");

  /** No table has these, so they are for temporary ones only, and have no exact conversion. */
  private static final Set<String> UNSTORABLE =
      Set.of("TIME", "TIMETZ", "TIME_NS", "INTERVAL", "BIT", "BIGNUM", "UNION", "VARIANT");

  private final String name;
  private final DuckType type;
  private final Set<String> notices = new LinkedHashSet<>();
  private boolean hasZones;

  DeclaredColumn(String name, DuckType type) {
    this.name = name;
    this.type = type;
  }

  String name() {
    return name;
  }

  List<String> notices() {
    return List.copyOf(notices);
  }

  /** The type that DuckDB reads what {@link #write} wrote as. */
  String textType() {
    return textType(type);
  }

  private static String textType(DuckType type) {
    if (type instanceof DuckType.ListOf list) {
      return textType(list.element()) + "[]";
    } else if (type instanceof DuckType.MapOf map) {
      return "MAP(VARCHAR, " + textType(map.value()) + ")";
    } else if (type instanceof DuckType.Struct struct) {
      return struct.members().stream()
          .map(member -> identifier(member.name()) + " " + textType(member.type()))
          .collect(joining(", ", "STRUCT(", ")"));
    }
    return "VARCHAR";
  }

  void write(JsonNode value, JsonGenerator out) throws IOException {
    write(type, value, out);
  }

  private void write(DuckType type, JsonNode value, JsonGenerator out) throws IOException {
    if (value.isNull()) {
      out.writeNull();
    } else if (type instanceof DuckType.Scalar scalar) {
      out.writeString(text(scalar, value));
    } else if (type instanceof DuckType.ListOf list && value.isArray()) {
      out.writeStartArray();
      for (JsonNode item : value) {
        write(list.element(), item, out);
      }
      out.writeEndArray();
    } else if (type instanceof DuckType.MapOf map && value.isObject()) {
      out.writeStartObject();
      for (var entry : value.properties()) {
        out.writeFieldName(entry.getKey());
        write(map.value(), entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (type instanceof DuckType.Struct struct && value.isObject()) {
      writeMembers(struct, value, out);
    } else {
      throw new TealrunException(
          "The field %s has a value that is not %s. Give it another type under columns; VARCHAR holds any."
              .formatted(name, type instanceof DuckType.ListOf ? "a list" : "an object"));
    }
  }

  private void writeMembers(DuckType.Struct struct, JsonNode object, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    for (var field : object.properties()) {
      DuckType.Member member =
          struct.members().stream()
              .filter(each -> each.name().equalsIgnoreCase(field.getKey()))
              .findFirst()
              .orElse(null);
      if (member == null) {
        notices.add("Fields of " + name + " that its type under columns lacks were left out.");
      } else {
        out.writeFieldName(member.name());
        write(member.type(), field.getValue(), out);
      }
    }
    out.writeEndObject();
  }

  private String text(DuckType.Scalar type, JsonNode value) {
    String text = JsonRows.text(value);
    if (type.name().equals("BOOLEAN") && value.isNumber() && text.matches("[01]")) {
      return Boolean.toString(text.equals("1"));
    } else if (value.isNumber() && !type.name().matches("VARCHAR|JSON|DOUBLE|FLOAT")) {
      BigDecimal number = value.decimalValue();
      return Math.abs((long) number.scale()) <= MOST_PLAIN_PLACES ? number.toPlainString() : text;
    } else if (type.name().equals("DATE")) {
      // Midnight in the sender's own zone is how many APIs spell a day.
      return MIDNIGHT.matcher(text).replaceFirst("");
    } else if (type.name().startsWith("TIMESTAMP")) {
      text = SPACE_BEFORE_OFFSET.matcher(text).replaceFirst("");
      hasZones |= ZONE.matcher(text).find();
      Matcher finer = BELOW_MICROS.matcher(text);
      if (finer.find()) {
        notices.add("Column " + name + " " + JdbcTemporal.CUT + ".");
        return finer.replaceFirst("");
      }
    }
    return text;
  }

  /** The SQL of the column in its type, once all of its values have been written. */
  String selection(ExactValues exact) {
    return converted(type, identifier(name), exact, 0);
  }

  private String converted(DuckType type, String value, ExactValues exact, int depth) {
    String item = "tealrun__item" + depth;
    if (type instanceof DuckType.ListOf list) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(value, item, converted(list.element(), item, exact, depth + 1));
    } else if (type instanceof DuckType.MapOf map) {
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
          .formatted(
              value,
              item,
              converted(map.key(), item + ".key", exact, depth + 1),
              converted(map.value(), item + ".value", exact, depth + 1));
    } else if (type instanceof DuckType.Struct struct) {
      return struct.members().stream()
          .map(
              member -> {
                String part = "struct_extract(" + value + ", " + string(member.name()) + ")";
                return string(member.name()) + ": " + converted(member.type(), part, exact, depth);
              })
          .collect(joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN {", "} END"));
    }
    return scalar((DuckType.Scalar) type, value, exact);
  }

  private String scalar(DuckType.Scalar declared, String text, ExactValues exact) {
    if (UNSTORABLE.contains(declared.name())) {
      return "CAST(" + text + " AS " + declared.sql() + ")";
    }
    DuckType.Scalar target = declared;
    if (declared.name().startsWith("TIMESTAMP")) {
      // A time that gives its offset is an instant, whichever timestamp type was asked for.
      String kind = hasZones || declared.name().contains("TZ") ? "TIMESTAMPTZ" : "TIMESTAMP";
      target = new DuckType.Scalar(kind, kind);
    }
    return exact.parse(
        text, target, name, "Give it another type under columns; VARCHAR holds any value.");
  }
}
