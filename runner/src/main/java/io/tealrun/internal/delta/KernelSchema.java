package io.tealrun.internal.delta;

import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.types.StructType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;

/**
 * A schema in Kernel's own classes. Kernel has none for void, so it is shown a boolean there. The
 * log is written from the schema's text, which stays as it is.
 */
final class KernelSchema {
  private KernelSchema() {}

  static StructType of(Struct schema) {
    return DataTypeJsonSerDe.deserializeStructType(SchemaJson.print((Struct) withoutVoid(schema)));
  }

  /** The snapshot, in a form that Kernel can commit on whatever its schema holds. */
  static SnapshotImpl usable(SnapshotImpl snapshot, Struct schema, Engine engine) {
    if (schema.leaves().noneMatch(Primitive.VOID::equals)) {
      return snapshot;
    }
    Metadata stored = snapshot.getMetadata();
    var metadata =
        new Metadata(
            stored.getId(),
            stored.getName(),
            stored.getDescription(),
            stored.getFormat(),
            stored.getSchemaString(),
            of(schema),
            stored.getPartitionColumns(),
            stored.getCreatedTime(),
            stored.getConfigurationMapValue());
    return KernelSnapshots.withoutChecksum(snapshot, metadata, engine);
  }

  private static DeltaType withoutVoid(DeltaType type) {
    if (type instanceof ArrayOf array) {
      return new ArrayOf(withoutVoid(array.element()), array.containsNull());
    } else if (type instanceof MapOf map) {
      return new MapOf(withoutVoid(map.key()), withoutVoid(map.value()), map.valueContainsNull());
    } else if (type instanceof Struct struct) {
      return new Struct(
          struct.fields().stream()
              .map(field -> field.withType(withoutVoid(field.type())))
              .toList());
    }
    return type == Primitive.VOID ? Primitive.BOOLEAN : type;
  }
}
