package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.IndexedColumns;
import io.tealrun.internal.delta.ReaderFeature;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out what a table will be after a write, from what it is, the options and the query.
 *
 * @param current differs from the definition of {@code base} only in a plan, or in its identity
 *     marks
 * @param forNewTable the properties that it gets if it is created, unless the options differ
 */
record TargetDefinition(
    Optional<TableSnapshot> base,
    Optional<TableDefinition> current,
    WriteOptions options,
    Map<String, String> forNewTable,
    boolean overwrites) {

  /** All that is known before the query's columns are. */
  TableDefinition withProperties() {
    Map<String, String> asked = new HashMap<>(current.isEmpty() ? forNewTable : Map.of());
    asked.putAll(TableProperties.validated(options.properties()));
    return TableProperties.set(current, asked);
  }

  TableDefinition fitting(DuckType.Struct source) {
    TableDefinition definition = withProperties();
    var fit = new SchemaFit(options);
    if (replaces()) {
      definition = definition.withSchema(fit.replacing(source, definition.schema()));
    } else if (options.mergeSchema()) {
      definition = definition.withSchema(fit.merging(source, definition.schema()));
    }
    definition = definition.withPartitionColumns(partitionColumns(definition));
    definition = new Descriptions(options).applyTo(definition);
    if (!current.equals(Optional.of(definition))) {
      IndexedColumns.check(definition);
      TableProperties.checkChangeFeed(definition);
    }
    return definition;
  }

  /**
   * Refuses columns that would cost a table that exists some of its readers. A timestamp_ntz column
   * comes only of the option that asks for it.
   */
  void checkFeatures(TableName table, TableDefinition after) {
    if (current.isEmpty()) {
      return;
    }
    if (after.mapping() != withProperties().mapping()) {
      throw needs(ReaderFeature.COLUMN_MAPPING, table, "a new name with a space or one of ,;{}()=");
    } else if (ReaderFeature.neededBy(after.schema()).contains(ReaderFeature.VARIANT)
        && !ReaderFeature.VARIANT.isOn(base, current.get())) {
      throw needs(ReaderFeature.VARIANT, table, "type VARIANT");
    }
  }

  private static TealrunException needs(ReaderFeature feature, TableName table, String trait) {
    return new TealrunException(
        "Cannot write table %s. A column of the query has %s. %s"
            .formatted(
                table, trait, ReaderFeature.request(List.of(feature), Widening.quoted(table))));
  }

  /** The columns to sort by. Within a partition, its own columns do not vary. */
  List<Field> sortColumns(TableDefinition definition) {
    return options.sortBy().stream()
        .map(name -> column(definition.schema(), "sort_by", name))
        .filter(
            field -> !definition.partitionFields().contains(field) && !VoidColumns.isVoid(field))
        .toList();
  }

  private boolean replaces() {
    return current.isEmpty() || overwrites;
  }

  private List<String> partitionColumns(TableDefinition definition) {
    Struct schema = definition.schema();
    List<String> kept = definition.partitionColumns();
    List<Field> fields =
        options
            .partitionBy()
            .map(names -> names.stream().map(name -> column(schema, "partition_by", name)))
            .orElseGet(() -> kept.stream().map(name -> keptColumn(schema, name)))
            .toList();
    List<String> names = fields.stream().map(Field::name).toList();
    if (!replaces()) {
      if (!fields.equals(definition.partitionFields())) {
        throw new TealrunException(
            "The table is "
                + (kept.isEmpty() ? "not partitioned" : "partitioned by " + kept)
                + ", and partition_by is "
                + names
                + ". Leave partition_by out, or overwrite the table.");
      }
      return kept;
    }
    fields.forEach(PartitionValues::checkType);
    if (fields.size() == schema.fields().size()) {
      throw new TealrunException(
          "Every column is a partition column, which leaves nothing for the data files. Partition by fewer.");
    }
    return names;
  }

  private static Field keptColumn(Struct schema, String name) {
    return schema
        .field(name)
        .orElseThrow(
            () ->
                new TealrunException(
                    "The table is partitioned by "
                        + name
                        + ", which the query lacks. Add it, or set partition_by; an empty list removes the partitioning."));
  }

  static Field column(Struct schema, String option, String name) {
    return schema
        .field(name)
        .orElseThrow(
            () ->
                RowChecks.noSuchColumn(
                    option, name, schema.fields().stream().map(Field::name).toList()));
  }
}
