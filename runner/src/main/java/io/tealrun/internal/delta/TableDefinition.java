package io.tealrun.internal.delta;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.Column;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.sql.Quote;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that a table is apart from its rows.
 *
 * @param clusteringColumns each as its path of physical names
 */
public record TableDefinition(
    Struct schema,
    List<String> partitionColumns,
    Map<String, String> properties,
    List<List<String>> clusteringColumns,
    Optional<String> description) {
  static final String MAPPING_MODE = "delta.columnMapping.mode";
  public static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()=\\n\\t]");

  /** How columns are found in data files. */
  public enum Mapping {
    NONE,
    NAME,
    ID
  }

  public TableDefinition {
    partitionColumns = List.copyOf(partitionColumns);
    properties = Map.copyOf(properties);
    clusteringColumns = List.copyOf(clusteringColumns);
  }

  /** What a table is before it has been made. */
  public static TableDefinition empty() {
    return new TableDefinition(
        new Struct(List.of()), List.of(), Map.of(), List.of(), Optional.empty());
  }

  /** The columns as a query of the table returns them. */
  public List<Column> columns() {
    return schema.fields().stream()
        .map(field -> new Column(field.name(), field.type().sql()))
        .toList();
  }

  /** A query with the table's columns and no rows. */
  public String emptyQuery() {
    return schema.fields().stream()
        .map(field -> "NULL::" + field.type().sql() + " AS " + Quote.identifier(field.name()))
        .collect(joining(", ", "SELECT ", " LIMIT 0"));
  }

  public Mapping mapping() {
    return Mapping.valueOf(properties.getOrDefault(MAPPING_MODE, "none").toUpperCase(Locale.ROOT));
  }

  /** Whether a property is set to true. */
  public boolean enables(String property) {
    return Boolean.parseBoolean(properties.get(property));
  }

  /** Whether the table has a change data feed, by that property's name or by its older one. */
  public boolean hasChangeFeed() {
    String current = "delta.enableChangeDataFeed";
    return enables(properties.containsKey(current) ? current : "delta.enableChangeDataCapture");
  }

  /** The partition columns, in the order of partitioning. */
  public List<Field> partitionFields() {
    return partitionColumns.stream().map(name -> schema.field(name).orElseThrow()).toList();
  }

  /** The schema without the partition columns. */
  public Struct dataSchema() {
    List<Field> partitions = partitionFields();
    return new Struct(
        schema.fields().stream().filter(field -> !partitions.contains(field)).toList());
  }

  /** The definition by which files are read or written that hold these columns too, unmapped. */
  public TableDefinition withHidden(List<Field> columns) {
    return withFields(Stream.concat(schema.fields().stream(), columns.stream()).toList());
  }

  /** Unlike {@link #withSchema}, it takes the columns as they are. */
  TableDefinition withFields(List<Field> columns) {
    return new TableDefinition(
        new Struct(columns), partitionColumns, properties, clusteringColumns, description);
  }

  public TableDefinition withPartitionColumns(List<String> columns) {
    return new TableDefinition(schema, columns, properties, clusteringColumns, description);
  }

  /** An empty text takes the description away. */
  public TableDefinition withDescription(String text) {
    return new TableDefinition(
        schema,
        partitionColumns,
        properties,
        clusteringColumns,
        text.isEmpty() ? Optional.empty() : Optional.of(text));
  }

  /** The comment of each column and struct's field that has one, by its dotted name. */
  public Map<String, String> comments() {
    Map<String, String> comments = new LinkedHashMap<>();
    collectComments(schema, "", comments);
    return comments;
  }

  private static void collectComments(DeltaType type, String prefix, Map<String, String> into) {
    for (Field part : type.parts()) {
      part.comment().ifPresent(text -> into.put(prefix + part.name(), text));
      collectComments(part.type(), prefix + part.name() + ".", into);
    }
  }

  TableDefinition withoutProperty(String key) {
    return withoutProperties(key::equals);
  }

  TableDefinition withoutProperties(Predicate<String> keys) {
    Map<String, String> fewer = new HashMap<>(properties);
    fewer.keySet().removeIf(keys);
    return new TableDefinition(schema, partitionColumns, fewer, clusteringColumns, description);
  }

  TableDefinition withProperties(Map<String, String> changes) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.putAll(changes);
    return new TableDefinition(schema, partitionColumns, changed, clusteringColumns, description);
  }

  /**
   * This definition with another schema, in which new fields are mapped if the table maps columns.
   * A new name that Parquet readers cannot take turns mapping on.
   */
  public TableDefinition withSchema(Struct newSchema) {
    if (mapping() != Mapping.NONE) {
      return assigningIds(newSchema, name -> true);
    }
    Set<String> inUse = schema.allFields().map(Field::name).collect(toSet());
    Predicate<String> needsMapping =
        name -> !inUse.contains(name) && NEEDS_MAPPING.matcher(name).find();
    // When mapping starts, other names stay physical, so that the files already written still
    // match.
    return newSchema.allFields().map(Field::name).anyMatch(needsMapping)
        ? assigningIds(newSchema, needsMapping).withProperties(Map.of(MAPPING_MODE, "name"))
        : withFields(newSchema.fields());
  }

  /** This definition under column mapping, with its files still valid. */
  TableDefinition startingToMap(String mode) {
    return assigningIds(schema, name -> false).withProperties(Map.of(MAPPING_MODE, mode));
  }

  private TableDefinition assigningIds(Struct newSchema, Predicate<String> getsPhysicalName) {
    int recorded = Integer.parseInt(properties.getOrDefault(MAX_COLUMN_ID, "0"));
    var lastId =
        new AtomicInteger(
            schema.allFields().mapToInt(field -> field.id().orElse(0)).reduce(recorded, Math::max));
    DeltaType assigned =
        newSchema.mapFields(
            field ->
                field.id().isPresent()
                    ? field
                    : field.mapped(
                        lastId.incrementAndGet(),
                        getsPhysicalName.test(field.name())
                            ? "col-" + UUID.randomUUID()
                            : field.name()));
    return withFields(assigned.parts()).withProperties(Map.of(MAX_COLUMN_ID, lastId.toString()));
  }

  /** Physical names left over in a table that does not map columns mean nothing. */
  TableDefinition withoutStaleMapping() {
    return mapping() == Mapping.NONE ? withFields(schema.mapFields(Field::unmapped).parts()) : this;
  }
}
