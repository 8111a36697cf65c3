package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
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
  private final WallClocks wallClocks;
  private int lambdas;

  Conversion(WallClocks wallClocks) {
    this.wallClocks = wallClocks;
  }

  /**
   * The query, still starting on the first line, converted to {@code schema} less its void columns.
   * Lengths of strings are enforced if that is a {@linkplain DeltaType#declared declared} schema.
   */
  static String select(Session session, String query, DuckType.Struct source, Struct schema) {
    VoidColumns.checkWritable(schema);
    String aliases =
        IntStream.range(0, source.members().size())
            .mapToObj(Conversion::alias)
            .collect(joining(", "));
    return "FROM ("
        + query
        + "\n) AS source("
        + aliases
        + ") SELECT "
        + values(session, source, schema, Conversion::alias).entrySet().stream()
            .map(column -> column.getValue() + " AS " + identifier(column.getKey()))
            .collect(joining(", "));
  }

  /** What more columns after those of {@link #select} call the query's own. */
  static String alias(int position) {
    return "c" + position;
  }

  /**
   * As {@link #select}, for values that {@code valueAt} spells: each column's, by physical name.
   */
  static Map<String, String> values(
      Session session, DuckType.Struct source, Struct schema, IntFunction<String> valueAt) {
    boolean hasInstants = schema.leaves().anyMatch(Primitive.TIMESTAMP::equals);
    return new Conversion(hasInstants ? WallClocks.of(session) : WallClocks.UTC)
        .fields(source, schema, valueAt, "");
  }

  /** The value of each field that is stored, by its physical name. */
  private Map<String, String> fields(
      DuckType.Struct source, Struct target, IntFunction<String> memberAt, String prefix) {
    Map<String, Integer> unused = new LinkedHashMap<>();
    for (int i = 0; i < source.members().size(); i++) {
      unused.put(source.members().get(i).name().toLowerCase(Locale.ROOT), i);
    }
    Map<String, String> values = new LinkedHashMap<>();
    var voidChecks = new StringBuilder();
    for (Field field : target.fields()) {
      Integer position = unused.remove(field.name().toLowerCase(Locale.ROOT));
      String column = prefix + field.name();
      if (position == null) {
        checkOmittable(field);
      }
      if (!VoidColumns.isVoid(field)) {
        String value =
            position == null
                ? typedNull(field.type())
                : value(
                    source.members().get(position).type(),
                    field.type(),
                    memberAt.apply(position),
                    column);
        values.put(field.physicalName(), required(value, field.nullable(), column));
      } else if (position != null) {
        voidChecks.append(voidCheck(memberAt.apply(position), column));
      }
    }
    if (!unused.isEmpty()) {
      throw new QueryException(
          "The table has no column "
              + unused.values().stream()
                  .map(i -> prefix + source.members().get(i).name())
                  .collect(joining(", "))
              + ". Leave it out of the query, add it with merge_schema, or overwrite the table.");
    }
    if (!voidChecks.isEmpty() && values.isEmpty()) {
      throw new QueryException("A void column can hold nothing but NULL. Give it a type first.");
    } else if (!voidChecks.isEmpty()) {
      // DuckDB works out only what is stored, so the checks go with a value that is.
      String first = values.keySet().iterator().next();
      values.put(first, "CASE" + voidChecks + " ELSE " + values.get(first) + " END");
    }
    return values;
  }

  private static String voidCheck(String value, String column) {
    return " WHEN "
        + value
        + " IS NOT NULL THEN error("
        + string(
            "Column "
                + column
                + " is void, and the query gives it a value. Use merge_schema to give it the query's type.")
        + ")";
  }

  /** {@link ComputedValues} works out the defaults of columns, and Delta gives none to fields. */
  private static void checkOmittable(Field field) {
    if (field.hasDefault()) {
      throw new QueryException(
          "Field "
              + field.name()
              + " has a default value, which tealrun does not work out. Give it a value in the query.");
    }
  }

  String value(DuckType from, DeltaType to, String value, String column) {
    if (from instanceof DuckType.Scalar scalar && scalar.name().equals("NULL")) {
      return typedNull(to);
    } else if (from instanceof DuckType.Struct mixed && InsertedValues.isMixed(mixed)) {
      List<String> values =
          InsertedValues.typed(mixed).stream()
              .map(member -> value(member.type(), to, member(value, member), column))
              .toList();
      return values.isEmpty() ? typedNull(to) : "coalesce(" + String.join(", ", values) + ")";
    } else if (to == Primitive.VARIANT) {
      if (from instanceof DuckType.Scalar scalar && scalar.name().equals("VARIANT")) {
        return value;
      }
      throw new QueryException(
          "Column "
              + column
              + " is a VARIANT. Say what it is to hold, as in "
              + column
              + "::VARIANT, or "
              + column
              + "::JSON::VARIANT for the text of a document.");
    } else if (from instanceof DuckType.Struct source && to instanceof Struct target) {
      return "CASE WHEN "
          + value
          + " IS NOT NULL THEN "
          + fields(source, target, i -> member(value, source.members().get(i)), column + ".")
              .entrySet()
              .stream()
              .map(field -> string(field.getKey()) + ": " + field.getValue())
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
    } else if (from instanceof DuckType.Scalar && to instanceof BoundedString bounded) {
      return fitted(value(from, Primitive.STRING, value, column), bounded, column);
    } else if (from instanceof DuckType.Scalar source && !to.isNested()) {
      String cast = new ExactCast(source, to, column, wallClocks).of(value);
      return to == Primitive.STRING ? Collations.bytewise(cast) : cast;
    }
    throw new QueryException(
        "Column "
            + column
            + " is "
            + to.sql()
            + " in the table, and has another shape in the query.");
  }

  private static String member(String struct, DuckType.Member member) {
    return "struct_extract(" + struct + ", " + string(member.name()) + ")";
  }

  /** As in Spark's Delta, spaces at the end count towards the length. */
  private static String fitted(String text, BoundedString type, String column) {
    return "CASE WHEN length(%s) > %s THEN error(%s || %s || %s) ELSE %s END"
        .formatted(
            text,
            type.length(),
            string("Column " + column + " is " + type.spelling() + ", which cannot hold "),
            text,
            string(" because it is too long. Shorten it in the query, or widen the column."),
            type.padSql(text));
  }

  private static String typedNull(DeltaType type) {
    DeltaType stored = type instanceof Struct struct ? VoidColumns.omit(struct) : type;
    return "NULL::" + stored.mapFields(field -> field.withName(field.physicalName())).sql();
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
