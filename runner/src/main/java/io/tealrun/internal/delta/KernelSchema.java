package io.tealrun.internal.delta;

import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.types.StructType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.List;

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
    List<Field> parts =
        type.parts().stream().map(part -> part.withType(withoutVoid(part.type()))).toList();
    return type == Primitive.VOID ? Primitive.BOOLEAN : type.withParts(parts);
  }
}
