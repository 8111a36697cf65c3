package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import java.util.List;

/** The protocol's rules for void, a type that data files must leave out. */
final class VoidColumns {
  private VoidColumns() {}

  static boolean isVoid(Field field) {
    return field.type() == Primitive.VOID;
  }

  /** The schema without its void columns and fields. */
  static Struct omit(Struct schema) {
    return new Struct(
        schema.fields().stream()
            .filter(field -> !isVoid(field))
            .map(
                field -> field.type() instanceof Struct inner ? field.withType(omit(inner)) : field)
            .toList());
  }

  /** Refuses columns whose rows could not be stored once void is left out. */
  static void checkWritable(Struct columns) {
    checkWritable(columns, "");
  }

  private static void checkWritable(Struct struct, String prefix) {
    List<Field> fields = struct.fields();
    if (!fields.isEmpty() && fields.stream().allMatch(VoidColumns::isVoid)) {
      throw refusal(prefix + fields.get(0).name(), "is void, with no other type beside it");
    }
    for (Field field : fields) {
      if (field.type() instanceof Struct inner) {
        checkWritable(inner, prefix + field.name() + ".");
      } else if (!isVoid(field) && field.type().leaves().anyMatch(Primitive.VOID::equals)) {
        throw refusal(prefix + field.name(), "has void inside an array or map");
      }
    }
  }

  private static TealrunException refusal(String column, String problem) {
    return new TealrunException(
        "Column "
            + column
            + " "
            + problem
            + ", which Delta cannot store. Give it a type in the query, and use merge_schema or overwrite the table.");
  }
}
