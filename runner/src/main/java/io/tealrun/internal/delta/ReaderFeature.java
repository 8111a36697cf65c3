package io.tealrun.internal.delta;

import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.tealrun.internal.delta.DeltaType.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table feature that a change of columns may need, and that some readers lack. A table gets it
 * only when its user sets the property.
 */
public enum ReaderFeature {
  COLUMN_MAPPING("column mapping", TableDefinition.MAPPING_MODE, "name", "1.2"),
  TYPE_WIDENING("type widening", "delta.enableTypeWidening", "true", "4.0"),
  TIMESTAMP_NTZ("timestamp_ntz", "delta.feature.timestampNtz", "supported", "2.4"),
  VARIANT("the variant type", "delta.feature.variantType", "supported", "4.0");

  private static final String BY_NAME = "delta.feature.";

  private final String label;
  private final String key;
  private final String value;

  /** The first release of Delta Lake that has it, by that project's manual. */
  private final String since;

  ReaderFeature(String label, String key, String value, String since) {
    this.label = label;
    this.key = key;
    this.value = value;
    this.since = since;
  }

  /** Those that a column of this type needs. */
  public static List<ReaderFeature> neededBy(DeltaType type) {
    return type.leaves()
        .filter(leaf -> leaf == Primitive.TIMESTAMP_NTZ || leaf == Primitive.VARIANT)
        .map(leaf -> leaf == Primitive.VARIANT ? VARIANT : TIMESTAMP_NTZ)
        .distinct()
        .toList();
  }

  /** The feature of a type that this property asks for. */
  static Optional<ReaderFeature> ofType(String key, String value) {
    return Stream.of(TIMESTAMP_NTZ, VARIANT)
        .filter(
            feature -> feature.key.equalsIgnoreCase(key) && feature.value.equalsIgnoreCase(value))
        .findFirst();
  }

  /** The features that the definition's properties ask for by name. */
  static Set<TableFeature> askedFor(TableDefinition definition) {
    return Stream.of(TIMESTAMP_NTZ, VARIANT)
        .filter(feature -> definition.properties().containsKey(feature.key))
        .map(feature -> TableFeatures.getTableFeature(feature.key.substring(BY_NAME.length())))
        .collect(Collectors.toSet());
  }

  /** The definition without those properties, which are for the protocol to hold. */
  static TableDefinition stored(TableDefinition definition) {
    return definition.withoutProperty(TIMESTAMP_NTZ.key).withoutProperty(VARIANT.key);
  }

  /**
   * The definition without the properties that some writer set while leaving the protocol as it
   * was. They have had no effect, and must not gain one from the next change of the definition.
   */
  static TableDefinition withoutDormant(TableDefinition definition, Protocol protocol) {
    TableDefinition left = definition;
    if (!protocol.supportsFeature(TableFeatures.DELETION_VECTORS_RW_FEATURE)
        && left.enables(TableProperties.DELETION_VECTORS)) {
      left = left.withoutProperty(TableProperties.DELETION_VECTORS);
    }
    if (protocol.getReaderFeatures().stream().noneMatch(name -> name.startsWith("typeWidening"))
        && left.enables(TYPE_WIDENING.key)) {
      left = left.withoutProperty(TYPE_WIDENING.key);
    }
    // Spark reads by the columns' ids and physical names wherever it finds them.
    if (!protocol.supportsFeature(TableFeatures.COLUMN_MAPPING_RW_FEATURE)
        && left.mapping() != TableDefinition.Mapping.NONE
        && left.schema().allFields().allMatch(field -> field.id().isEmpty())) {
      left = left.withoutProperty(COLUMN_MAPPING.key);
    }
    return left;
  }

  /** The definition differs from that of {@code base} only in a plan. */
  public boolean isOn(Optional<TableSnapshot> base, TableDefinition definition) {
    return switch (this) {
      case COLUMN_MAPPING -> definition.mapping() != TableDefinition.Mapping.NONE;
      case TYPE_WIDENING -> definition.enables(key);
      case TIMESTAMP_NTZ, VARIANT ->
          definition.properties().containsKey(key)
              || neededBy(definition.schema()).contains(this)
              || base.filter(this::isInProtocol).isPresent();
    };
  }

  private boolean isInProtocol(TableSnapshot base) {
    return base.kernel().getProtocol().getReaderFeatures().stream()
        .anyMatch(name -> key.equals(BY_NAME + name.replace("-preview", "")));
  }

  Map<String, String> property() {
    return Map.of(key, value);
  }

  /** Says what the features would cost, and ends with the statement that turns them on. */
  public static String request(List<ReaderFeature> features, String table) {
    var text = new StringBuilder();
    List<String> settings = new ArrayList<>();
    for (ReaderFeature feature : features) {
      text.append(
          "That needs %s. Readers without it, such as Spark with Delta Lake before %s, may lose the table. "
              .formatted(feature.label, feature.since));
      if (feature == TIMESTAMP_NTZ) {
        text.append("Fabric's SQL endpoint leaves such columns out. ");
      }
      settings.add("'%s' = '%s'".formatted(feature.key, feature.value));
    }
    return text
        + "To accept that, run: ALTER TABLE %s SET TBLPROPERTIES (%s)"
            .formatted(table, String.join(", ", settings));
  }
}
