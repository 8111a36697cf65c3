package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A CHECK constraint, or an invariant of a column: a condition in Spark's SQL that must be true,
 * rather than false or NULL, for every row.
 *
 * @param subject what messages call it
 */
public record Constraint(String subject, String condition) {
  static final String PREFIX = "delta.constraints.";
  private static final String INVARIANT = "delta.invariants";

  public static Constraint named(String name, String condition) {
    return new Constraint("constraint " + name, condition);
  }

  /** All of a table's, apart from NOT NULL. */
  public static List<Constraint> of(TableDefinition definition) {
    List<Constraint> all = new ArrayList<>();
    definition.properties().entrySet().stream()
        .filter(property -> property.getKey().regionMatches(true, 0, PREFIX, 0, PREFIX.length()))
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            property ->
                all.add(named(property.getKey().substring(PREFIX.length()), property.getValue())));
    addInvariants(definition.schema(), all);
    return all;
  }

  /** Those inside an array or a map have no effect. */
  private static void addInvariants(Struct struct, List<Constraint> all) {
    for (Field field : struct.fields()) {
      JsonNode invariant = field.metadata().get(INVARIANT);
      if (invariant != null) {
        all.add(
            new Constraint("the invariant of " + field.name(), conditionIn(invariant.asText())));
      }
      if (field.type() instanceof Struct nested) {
        addInvariants(nested, all);
      }
    }
  }

  /** Text of another form is handed on as it is, to be refused as an expression. */
  private static String conditionIn(String invariant) {
    try {
      return Json.parse(invariant).at("/expression/expression").asText(invariant);
    } catch (UncheckedIOException notJson) {
      return invariant;
    }
  }

  /** Whether a column, or a field in it, has an invariant. */
  public static boolean hasInvariant(Field column) {
    return Stream.concat(Stream.of(column), column.type().allFields())
        .anyMatch(field -> field.metadata().containsKey(INVARIANT));
  }

  public static boolean exists(TableDefinition definition, String name) {
    return definition.properties().keySet().stream().anyMatch((PREFIX + name)::equalsIgnoreCase);
  }

  /** The definition with this CHECK constraint, in place of any of that name. */
  public static TableDefinition add(TableDefinition definition, String name, String condition) {
    return drop(definition, name)
        .withProperties(Map.of(PREFIX + name.toLowerCase(Locale.ROOT), condition));
  }

  public static TableDefinition drop(TableDefinition definition, String name) {
    return definition.withoutProperties((PREFIX + name)::equalsIgnoreCase);
  }
}
