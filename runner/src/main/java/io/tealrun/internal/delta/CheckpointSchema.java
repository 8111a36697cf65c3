package io.tealrun.internal.delta;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.tealrun.internal.delta.DeltaType.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * The columns of a table's checkpoints: the protocol's, with statistics and partition values in the
 * forms that the table's properties ask for.
 */
final class CheckpointSchema {
  static final String PARSED_STATS = "stats_parsed";
  static final String PARSED_PARTITION_VALUES = "partitionValues_parsed";
  private static final String AS_STRUCT = "delta.checkpoint.writeStatsAsStruct";
  private static final int MAX_INT32_DIGITS = 9;
  private static final int MAX_INT64_DIGITS = 18;
  private static final int MAX_DECIMAL_BYTES = 16;

  private CheckpointSchema() {}

  static MessageType of(TableDefinition table) {
    return new MessageType(
        "checkpoint",
        struct("txn", text("appId"), int64("version"), int64("lastUpdated")),
        add(table),
        // A tombstone serves vacuum alone, so the protocol drops its statistics and tags.
        file("remove", List.of(int64("deletionTimestamp"), flag("extendedFileMetadata"))),
        struct(
            "metaData",
            text("id"),
            text("name"),
            text("description"),
            struct("format", text("provider"), map("options")),
            text("schemaString"),
            list("partitionColumns"),
            map("configuration"),
            int64("createdTime")),
        struct(
            "protocol",
            int32("minReaderVersion"),
            int32("minWriterVersion"),
            list("readerFeatures"),
            list("writerFeatures")),
        struct("domainMetadata", text("domain"), text("configuration"), flag("removed")));
  }

  /** With JSON turned off, only an outright refusal of the struct drops statistics, as in Spark. */
  static boolean hasParsedValues(TableDefinition table) {
    return table.enables(AS_STRUCT)
        || (!hasJsonStats(table) && !table.properties().containsKey(AS_STRUCT));
  }

  private static boolean hasJsonStats(TableDefinition table) {
    return !"false".equalsIgnoreCase(table.properties().get("delta.checkpoint.writeStatsAsJson"));
  }

  private static Type add(TableDefinition table) {
    List<Type> fields =
        new ArrayList<>(
            List.of(int64("modificationTime"), map("tags"), text("clusteringProvider")));
    if (hasJsonStats(table)) {
      fields.add(text("stats"));
    }
    if (hasParsedValues(table)) {
      fields.add(parsedStats(IndexedColumns.of(table)));
      structIfAny(
              PARSED_PARTITION_VALUES,
              table.partitionFields().stream()
                  .flatMap(field -> scalar(field.physicalName(), field.type()).stream())
                  .toList())
          .ifPresent(fields::add);
    }
    return file("add", fields);
  }

  private static Type file(String action, List<Type> ownFields) {
    List<Type> fields =
        new ArrayList<>(
            List.of(
                text("path"),
                map("partitionValues"),
                int64("size"),
                flag("dataChange"),
                struct(
                    "deletionVector",
                    text("storageType"),
                    text("pathOrInlineDv"),
                    int32("offset"),
                    int32("sizeInBytes"),
                    int64("cardinality"),
                    int64("maxRowIndex")),
                int64("baseRowId"),
                int64("defaultRowCommitVersion")));
    fields.addAll(ownFields);
    return struct(action, fields.toArray(Type[]::new));
  }

  private static Type parsedStats(List<ColumnPath> leaves) {
    List<ColumnPath> ordered =
        leaves.stream()
            .filter(leaf -> leaf.type() != Primitive.BOOLEAN && leaf.type() != Primitive.BINARY)
            .toList();
    List<Type> fields = new ArrayList<>(List.of(int64("numRecords")));
    nested("minValues", ordered, 0, CheckpointSchema::scalar).ifPresent(fields::add);
    nested("maxValues", ordered, 0, CheckpointSchema::scalar).ifPresent(fields::add);
    nested("nullCount", leaves, 0, (name, type) -> Optional.of(int64(name))).ifPresent(fields::add);
    fields.add(flag("tightBounds"));
    return struct(PARSED_STATS, fields.toArray(Type[]::new));
  }

  /** A struct that mirrors how the leaves nest, from that depth of their paths on. */
  private static Optional<Type> nested(
      String name,
      List<ColumnPath> leaves,
      int depth,
      BiFunction<String, DeltaType, Optional<Type>> statistic) {
    if (!leaves.isEmpty() && leaves.get(0).physicalPath().size() == depth) {
      return statistic.apply(name, leaves.get(0).type());
    }
    List<Type> fields = new ArrayList<>();
    leaves.stream()
        .collect(
            Collectors.groupingBy(
                leaf -> leaf.physicalPath().get(depth), LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (child, below) -> nested(child, below, depth + 1, statistic).ifPresent(fields::add));
    return structIfAny(name, fields);
  }

  /** Empty for a type whose values are not single and plain. */
  private static Optional<Type> scalar(String name, DeltaType type) {
    if (type instanceof DeltaType.Decimal decimal) {
      return Optional.of(decimal(name, decimal));
    }
    if (!(type instanceof Primitive primitive)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (primitive) {
          case BOOLEAN -> flag(name);
          case BYTE -> Types.optional(INT32).as(LogicalTypeAnnotation.intType(8)).named(name);
          case SHORT -> Types.optional(INT32).as(LogicalTypeAnnotation.intType(16)).named(name);
          case INTEGER -> int32(name);
          case LONG -> int64(name);
          case FLOAT -> Types.optional(FLOAT).named(name);
          case DOUBLE -> Types.optional(DOUBLE).named(name);
          case STRING -> text(name);
          case BINARY -> Types.optional(BINARY).named(name);
          case DATE -> Types.optional(INT32).as(LogicalTypeAnnotation.dateType()).named(name);
          case TIMESTAMP, TIMESTAMP_NTZ ->
              Types.optional(INT64)
                  .as(
                      LogicalTypeAnnotation.timestampType(
                          primitive == Primitive.TIMESTAMP, TimeUnit.MICROS))
                  .named(name);
          default -> null;
        });
  }

  private static Type decimal(String name, DeltaType.Decimal type) {
    var storage =
        type.precision() > MAX_INT64_DIGITS
            ? Types.optional(FIXED_LEN_BYTE_ARRAY).length(MAX_DECIMAL_BYTES)
            : Types.optional(type.precision() > MAX_INT32_DIGITS ? INT64 : INT32);
    return storage
        .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()))
        .named(name);
  }

  /** Parquet has no empty struct. */
  private static Optional<Type> structIfAny(String name, List<Type> fields) {
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(struct(name, fields.toArray(Type[]::new)));
  }

  private static Type struct(String name, Type... fields) {
    return new GroupType(Type.Repetition.OPTIONAL, name, fields);
  }

  private static Type map(String name) {
    return Types.optionalMap()
        .key(BINARY)
        .as(LogicalTypeAnnotation.stringType())
        .value(text("value"))
        .named(name);
  }

  private static Type list(String name) {
    return Types.optionalList().element(text("element")).named(name);
  }

  private static Type text(String name) {
    return Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(name);
  }

  private static Type int32(String name) {
    return Types.optional(INT32).named(name);
  }

  private static Type int64(String name) {
    return Types.optional(INT64).named(name);
  }

  private static Type flag(String name) {
    return Types.optional(BOOLEAN).named(name);
  }
}
