package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import java.util.List;

/**
 * Tells from a data file's footer whether it holds a column or field that its table has dropped.
 */
final class DroppedColumns {
  private final DeltaType kept;
  private final boolean byId;

  DroppedColumns(TableDefinition definition) {
    List<Field> hidden = RowIds.of(definition).map(RowIds::columns).orElse(List.of());
    this.kept = definition.withHidden(hidden).schema();
    this.byId = definition.mapping() == Mapping.ID;
  }

  boolean areIn(ParquetNode footer) {
    return areIn(footer, kept);
  }

  private boolean areIn(ParquetNode stored, DeltaType type) {
    if (type instanceof DeltaType.ArrayOf array) {
      return areIn(stored.element(), array.element());
    } else if (type instanceof DeltaType.MapOf map) {
      List<ParquetNode> entry = stored.entry();
      return entry.size() == 2
          && (areIn(entry.get(0), map.key()) || areIn(entry.get(1), map.value()));
    }
    return type instanceof DeltaType.Struct struct
        && stored.children().stream()
            .anyMatch(
                child ->
                    struct.fields().stream()
                        .noneMatch(field -> stores(child, field) && !areIn(child, field.type())));
  }

  private boolean stores(ParquetNode column, Field field) {
    return (byId && field.id().isPresent())
        ? column.id().equals(field.id())
        : column.name().equalsIgnoreCase(field.physicalName());
  }
}
