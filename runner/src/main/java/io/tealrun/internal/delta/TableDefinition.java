package io.tealrun.internal.delta;

import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** All that a table is apart from its rows. */
public record TableDefinition(
    Struct schema, List<String> partitionColumns, Map<String, String> properties) {
  private static final String MAPPING_MODE = "delta.columnMapping.mode";
  private static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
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
  }

  /** What a table is before it has been made. */
  public static TableDefinition empty() {
    return new TableDefinition(new Struct(List.of()), List.of(), Map.of());
  }

  public Mapping mapping() {
    return Mapping.valueOf(properties.getOrDefault(MAPPING_MODE, "none").toUpperCase(Locale.ROOT));
  }

  /**
   * This definition with another schema, in which new fields are mapped if the table maps columns.
   * A name that Parquet readers cannot take turns mapping on.
   */
  public TableDefinition withSchema(Struct newSchema) {
    boolean mapped = mapping() != Mapping.NONE;
    if (!mapped
        && newSchema.allFields().map(Field::name).noneMatch(TableDefinition::needsMapping)) {
      return new TableDefinition(newSchema, partitionColumns, properties);
    }
    int recorded = Integer.parseInt(properties.getOrDefault(MAX_COLUMN_ID, "0"));
    var lastId =
        new AtomicInteger(
            schema.allFields().mapToInt(field -> field.id().orElse(0)).reduce(recorded, Math::max));
    // When mapping starts, plain names stay physical, so that the files already written still
    // match.
    Struct assigned =
        (Struct)
            newSchema.mapFields(
                field ->
                    field.id().isPresent()
                        ? field
                        : field.mapped(
                            lastId.incrementAndGet(),
                            mapped || needsMapping(field.name())
                                ? "col-" + UUID.randomUUID()
                                : field.name()));
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(MAX_COLUMN_ID, lastId.toString());
    if (!mapped) {
      changed.put(MAPPING_MODE, "name");
    }
    return new TableDefinition(assigned, partitionColumns, changed);
  }

  /** Physical names left over in a table that does not map columns mean nothing. */
  TableDefinition withoutStaleMapping() {
    return mapping() == Mapping.NONE
        ? new TableDefinition(
            (Struct) schema.mapFields(Field::unmapped), partitionColumns, properties)
        : this;
  }

  private static boolean needsMapping(String name) {
    return NEEDS_MAPPING.matcher(name).find();
  }
}
