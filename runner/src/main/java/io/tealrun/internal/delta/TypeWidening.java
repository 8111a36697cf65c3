package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The changes of type that the protocol allows without new data files, and its record of them. */
public final class TypeWidening {
  private static final String CHANGES = "delta.typeChanges";
  private static final List<DeltaType> INTEGERS =
      List.of(Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG);

  private TypeWidening() {}

  /** The field with that type and the record of each change; empty if that is no widening. */
  public static Optional<Field> apply(Field field, DeltaType wanted) {
    JsonNode earlier = field.metadata().get(CHANGES);
    ArrayNode changes = Json.object().arrayNode();
    if (earlier != null) {
      earlier.forEach(changes::add);
    }
    return widened(field.type(), wanted, List.of(), changes)
        .map(field::evolvedTo)
        .map(wider -> changes.isEmpty() ? wider : wider.with(CHANGES, changes));
  }

  /** Whether two types differ in more than what their void parts have become. */
  public static boolean isRecorded(DeltaType from, DeltaType to) {
    return IntStream.range(0, from.parts().size())
            .anyMatch(i -> isRecorded(from.parts().get(i).type(), to.parts().get(i).type()))
        || (!from.isNested() && from != Primitive.VOID && !from.equals(to));
  }

  /** {@code path} leads through lists and maps from the nearest field, whose changes those are. */
  private static Optional<DeltaType> widened(
      DeltaType from, DeltaType to, List<String> path, ArrayNode changes) {
    if (from == Primitive.VOID || from.equals(to)) {
      return Optional.of(to); // No file stores a void column.
    } else if (!from.isNested()) {
      if (!allows(from, to)) {
        return Optional.empty();
      }
      ObjectNode change =
          changes
              .addObject()
              .put("fromType", SparkTypeName.of(from))
              .put("toType", SparkTypeName.of(to));
      if (!path.isEmpty()) {
        change.put("fieldPath", String.join(".", path));
      }
      return Optional.of(to);
    } else if (from.getClass() != to.getClass() || !names(from).equals(names(to))) {
      return Optional.empty();
    }
    List<Field> parts = new ArrayList<>();
    for (Field part : from.parts()) {
      DeltaType wanted = to.parts().get(parts.size()).type();
      List<String> deeper = Stream.concat(path.stream(), Stream.of(part.name())).toList();
      Optional<Field> wider =
          from instanceof Struct
              ? apply(part, wanted)
              : widened(part.type(), wanted, deeper, changes).map(part::withType);
      if (wider.isEmpty()) {
        return Optional.empty();
      }
      parts.add(wider.get());
    }
    return Optional.of(from.withParts(parts));
  }

  private static List<String> names(DeltaType type) {
    return type.parts().stream().map(part -> part.name().toLowerCase(Locale.ROOT)).toList();
  }

  private static boolean allows(DeltaType from, DeltaType to) {
    boolean integer = INTEGERS.contains(from);
    if (to instanceof Decimal wider) {
      // Parquet stores the three smaller integers alike.
      DeltaType exact = integer ? new Decimal(from == Primitive.LONG ? 20 : 10, 0) : from;
      return exact instanceof Decimal old
          && wider.scale() >= old.scale()
          && wider.precision() - wider.scale() >= old.precision() - old.scale();
    } else if (to == Primitive.DOUBLE) {
      return from == Primitive.FLOAT || (integer && from != Primitive.LONG);
    }
    return (integer && INTEGERS.indexOf(to) > INTEGERS.indexOf(from))
        || (from == Primitive.DATE && to == Primitive.TIMESTAMP_NTZ);
  }
}
