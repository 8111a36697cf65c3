package io.tealrun.internal.write;

import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.formats.TargetTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Describes tables' columns to the readers of the files that are to fill them. */
public final class TableColumns {
  private TableColumns() {}

  /** Those of the tables that exist. Of two columns of one name, the first table's counts. */
  public static TargetTypes of(List<TableName> tables, Lakehouse lakehouse) {
    Map<String, String> types = new HashMap<>();
    for (TableName name : tables) {
      lakehouse
          .table(name)
          .latest()
          .ifPresent(table -> types(table.definition().schema()).forEach(types::putIfAbsent));
    }
    return new TargetTypes(types, /* replaced= */ false);
  }

  static Map<String, String> types(DeltaType.Struct schema) {
    Map<String, String> types = new HashMap<>();
    for (Field field : schema.fields()) {
      if (!VoidColumns.isVoid(field)) {
        types.put(field.name().toLowerCase(Locale.ROOT), type(field));
      }
    }
    return types;
  }

  /** As DuckDB prints it. */
  static String type(Field field) {
    return field.type() == Primitive.TIMESTAMP ? "TIMESTAMP WITH TIME ZONE" : field.type().sql();
  }
}
