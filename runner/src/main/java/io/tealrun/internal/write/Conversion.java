package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The SQL that turns a query's rows into a table's: matched by name, under physical names, with
 * every value kept exactly or refused. DuckDB's own casts would round numbers and drop fields.
 */
final class Conversion {
  private final boolean utc;
  private int lambdas;

  private Conversion(boolean utc) {
    this.utc = utc;
  }

  /** The query, still starting on the first line, converted to {@code schema}. */
  static String select(Session session, String query, DuckType.Struct source, Struct schema) {
    var conversion =
        new Conversion(
            schema.sql().contains(Primitive.TIMESTAMP.sql())
                && session.strings("SELECT current_setting('TimeZone')").contains("UTC"));
    List<String> values = conversion.fields(source, schema, position -> "c" + position, "");
    String aliases =
        IntStream.range(0, source.members().size())
            .mapToObj(position -> "c" + position)
            .collect(joining(", "));
    return "FROM ("
        + query
        + "\n) AS source("
        + aliases
        + ") SELECT "
        + IntStream.range(0, values.size())
            .mapToObj(
                i -> values.get(i) + " AS " + identifier(schema.fields().get(i).physicalName()))
            .collect(joining(", "));
  }

  private List<String> fields(
      DuckType.Struct source, Struct target, IntFunction<String> memberAt, String prefix) {
    Map<String, Integer> unused = new LinkedHashMap<>();
    for (int i = 0; i < source.members().size(); i++) {
      unused.put(source.members().get(i).name().toLowerCase(Locale.ROOT), i);
    }
    List<String> values = new ArrayList<>();
    for (Field field : target.fields()) {
      Integer position = unused.remove(field.name().toLowerCase(Locale.ROOT));
      String column = prefix + field.name();
      if (position == null) {
        checkOmittable(field);
      }
      values.add(
          position == null
              ? required(typedNull(field.type()), field.nullable(), column)
              : required(
                  value(
                      source.members().get(position).type(),
                      field.type(),
                      memberAt.apply(position),
                      column),
                  field.nullable(),
                  column));
    }
    if (!unused.isEmpty()) {
      throw new TealrunException(
          "The table has no column "
              + unused.values().stream()
                  .map(i -> prefix + source.members().get(i).name())
                  .collect(joining(", "))
              + ". Leave it out of the query, add it with merge_schema, or overwrite the table.");
    }
    return values;
  }

  static void checkOmittable(Field field) {
    if (field.hasDefault()) {
      throw new TealrunException(
          "Column "
              + field.name()
              + " has a default value, which tealrun does not work out. Give the column a value in the query.");
    }
  }

  private String value(DuckType from, DeltaType to, String value, String column) {
    if (from instanceof DuckType.Scalar scalar && scalar.name().equals("NULL")) {
      return typedNull(to);
    } else if (from instanceof DuckType.Struct source && to instanceof Struct target) {
      List<String> values =
          fields(
              source,
              target,
              i -> "struct_extract(" + value + ", " + string(source.members().get(i).name()) + ")",
              column + ".");
      return "CASE WHEN "
          + value
          + " IS NOT NULL THEN "
          + IntStream.range(0, values.size())
              .mapToObj(i -> string(target.fields().get(i).physicalName()) + ": " + values.get(i))
              .collect(joining(", ", "{", "}"))
          + " END";
    } else if (from instanceof DuckType.ListOf source && to instanceof ArrayOf target) {
      String item = "item" + lambdas++;
      return "list_transform("
          + value
          + ", lambda "
          + item
          + ": "
          + required(
              value(source.element(), target.element(), item, column),
              target.containsNull(),
              column)
          + ")";
    } else if (from instanceof DuckType.MapOf source && to instanceof MapOf target) {
      String entry = "entry" + lambdas++;
      return "map_from_entries(list_transform(map_entries("
          + value
          + "), lambda "
          + entry
          + ": {'key': "
          + value(source.key(), target.key(), entry + ".key", column)
          + ", 'value': "
          + required(
              value(source.value(), target.value(), entry + ".value", column),
              target.valueContainsNull(),
              column)
          + "}))";
    } else if (from instanceof DuckType.Scalar source
        && (to instanceof Primitive || to instanceof DeltaType.Decimal)) {
      return new ExactCast(source, to, column, utc).of(value);
    }
    throw new TealrunException(
        "Column "
            + column
            + " is "
            + to.sql()
            + " in the table, and has another shape in the query.");
  }

  private static String typedNull(DeltaType type) {
    return "NULL::" + type.mapFields(field -> field.withName(field.physicalName())).sql();
  }

  private static String required(String value, boolean nullable, String column) {
    return nullable
        ? value
        : "coalesce("
            + value
            + ", error("
            + string("Column " + column + " is NOT NULL, and the query gives it NULL.")
            + "))";
  }
}
