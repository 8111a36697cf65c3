package io.tealrun.internal.delta;

import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.List;
import java.util.Optional;

/**
 * What a table's features ask of a writer. Kernel checks these only as it commits, or leaves them
 * to whoever writes the files.
 */
public final class WriteRules {
  private static final List<String> ICEBERG =
      List.of(
          "delta.enableIcebergCompatV1",
          "delta.enableIcebergCompatV2",
          "delta.enableIcebergCompatV3");

  private WriteRules() {}

  /** Refuses a table whose every commit must be repeated in Iceberg's metadata. */
  public static void checkNotIceberg(String table, TableDefinition definition) {
    for (String property : ICEBERG) {
      if (definition.enables(property)) {
        throw refusal(
            table, "It is kept readable as Iceberg (" + property + "), which tealrun does not do.");
      }
    }
  }

  /** Refuses a table whose data files must be in a form that DuckDB does not write. */
  public static void checkFileFormat(String table, TableDefinition definition) {
    checkNotIceberg(table, definition);
    for (Field column : definition.schema().fields()) {
      if (column.type().isNested() && hasVariant(column.type())) {
        throw refusal(
            table,
            "Column "
                + column.name()
                + " has a variant inside a struct, array or map, which tealrun does not write.");
      } else if (hasVariant(column.type())
          && definition.partitionColumns().contains(column.name())) {
        throw refusal(
            table,
            "Column " + column.name() + " is a variant, which cannot be a partition column.");
      }
    }
  }

  private static boolean hasVariant(DeltaType type) {
    return type.leaves().anyMatch(DeltaType.Primitive.VARIANT::equals);
  }

  public static boolean takesOnlyAppends(TableDefinition definition) {
    return definition.enables("delta.appendOnly");
  }

  /** Refuses to replace rows of a table that, under that definition, does not allow it. */
  public static void checkRowsReplaceable(TableSnapshot base, TableDefinition definition) {
    String table = base.table().name();
    if (takesOnlyAppends(definition) && !base.files().isEmpty()) {
      throw refusal(table, "It only takes appends (delta.appendOnly).");
    }
  }

  /** Refuses a definition that a clustered table cannot have. */
  public static void checkClustering(TableSnapshot base, TableDefinition definition) {
    if (!base.kernel().getProtocol().supportsFeature(TableFeatures.CLUSTERING_W_FEATURE)) {
      return;
    }
    String table = base.table().name();
    if (!definition.partitionColumns().isEmpty()) {
      throw refusal(table, "It is clustered, so it cannot be partitioned as well.");
    }
    for (List<String> path : definition.clusteringColumns()) {
      if (find(definition.schema(), path).isEmpty()) {
        String name = find(base.definition().schema(), path).map(Field::name).orElse(path.get(0));
        throw refusal(
            table,
            "It is clustered by " + name + ", so the query must keep that column and its type.");
      }
    }
  }

  private static Optional<Field> find(Struct schema, List<String> physicalPath) {
    return ColumnPath.allIn(schema)
        .filter(path -> path.isAt(physicalPath))
        .findFirst()
        .map(ColumnPath::field);
  }

  /** Whether partition columns must be in the data files as well as in the log. */
  public static boolean materializesPartitions(TableSnapshot snapshot) {
    return snapshot
        .kernel()
        .getProtocol()
        .getWriterFeatures()
        .contains("materializePartitionColumns");
  }

  private static TealrunException refusal(String table, String reason) {
    return new TealrunException("Cannot write table " + table + ". " + reason);
  }
}
