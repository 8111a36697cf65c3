package io.tealrun.internal.delta;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Changes one column of a definition, along with all else that names it, or refuses to. Whether the
 * table has the {@link ReaderFeature} that the change needs is for the caller to see to.
 */
public record ColumnChanges(TableDefinition definition) {
  /** Under column mapping it gets a new physical name, so no dropped column's values come back. */
  public TableDefinition add(List<String> names, DeltaType type) {
    FieldPath parent = FieldPath.parentOf(definition.schema(), names);
    String name = names.get(names.size() - 1);
    checkFree(parent, name);
    List<Field> fields = new ArrayList<>(parent.type().parts());
    fields.add(Field.of(name, type));
    return definition.withSchema(parent.withParts(fields));
  }

  public TableDefinition drop(FieldPath column) {
    List<String> physical = column.steps().stream().map(Field::physicalName).toList();
    List<Field> others = new ArrayList<>(column.parent().type().parts());
    others.remove(column.field());
    if (isPartition(column)) {
      throw new TealrunException(
          "It is partitioned by %s. Overwrite it with another partition_by.".formatted(column));
    } else if (definition.clusteringColumns().stream()
        .anyMatch(clustering -> FieldPath.isWithin(clustering, physical))) {
      throw new TealrunException(
          "It is clustered by %s. Change that in Spark first, with CLUSTER BY.".formatted(column));
    } else if (column.isNested() && others.isEmpty()) {
      throw new TealrunException(column + " is the only field of its struct. Drop the struct.");
    } else if (!column.isNested() && definition.dataSchema().fields().size() == 1) {
      throw new TealrunException(column + " is the only column of its data files.");
    }
    Struct schema = column.parent().withParts(others);
    checkUnused(column, schema);
    return IndexedColumns.renaming(definition, column.fieldNames(), Optional.empty())
        .withSchema(schema);
  }

  public TableDefinition rename(FieldPath column, String newName) {
    if (!column.field().name().equalsIgnoreCase(newName)) {
      checkFree(column.parent(), newName);
    }
    checkUnused(column, definition.schema());
    List<String> partitions =
        definition.partitionColumns().stream()
            .map(
                name ->
                    isPartition(column) && name.equalsIgnoreCase(column.field().name())
                        ? newName
                        : name)
            .toList();
    return IndexedColumns.renaming(definition, column.fieldNames(), Optional.of(newName))
        .withPartitionColumns(partitions)
        .withSchema(column.replacedBy(column.field().withName(newName)));
  }

  /** Gives a column what {@link TypeWidening} has made of it. */
  public TableDefinition widen(FieldPath column, Field wider) {
    Optional<String> obstacle = whyTypeIsFixed(column);
    if (obstacle.isPresent()) {
      throw new TealrunException(obstacle.get());
    }
    return definition.withSchema(column.replacedBy(wider));
  }

  /** Why not even a widening can change the column's type, if so. */
  public Optional<String> whyTypeIsFixed(FieldPath column) {
    if (DependentExpressions.isComputed(column.field())) {
      return Optional.of(column + " is a generated or identity column, whose type is fixed.");
    } else if (isPartition(column) && column.type() == Primitive.FLOAT) {
      return Optional.of(
          "It is partitioned by %s, whose values are stored as text and would be other numbers as a DOUBLE. Overwrite the table."
              .formatted(column));
    }
    return use(column, definition.schema());
  }

  private boolean isPartition(FieldPath column) {
    return !column.isNested() && definition.partitionFields().contains(column.field());
  }

  private static void checkFree(FieldPath parent, String name) {
    if (((Struct) parent.type()).field(name).isPresent()) {
      String prefix = parent.steps().isEmpty() ? "" : parent + ".";
      throw new TealrunException("It already has a column " + prefix + name + ".");
    }
  }

  private void checkUnused(FieldPath column, Struct remaining) {
    Optional<String> use = use(column, remaining);
    if (use.isPresent()) {
      throw new TealrunException(use.get());
    }
  }

  private Optional<String> use(FieldPath column, Struct schema) {
    return DependentExpressions.using(column, schema, definition.properties())
        .map(user -> "Column %s is used by %s. Drop that first.".formatted(column, user));
  }
}
