package io.tealrun.internal.delta;

import io.delta.kernel.exceptions.UnknownConfigurationException;
import io.delta.kernel.internal.TableConfig;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The table properties that a user may set, and what else has to change with them. */
public final class TableProperties {
  public static final String ROW_TRACKING = "delta.enableRowTracking";
  public static final String ROW_ID_COLUMN = "delta.rowTracking.materializedRowIdColumnName";
  public static final String ROW_COMMIT_VERSION_COLUMN =
      "delta.rowTracking.materializedRowCommitVersionColumnName";
  public static final String DELETION_VECTORS = "delta.enableDeletionVectors";
  public static final String ROW_TRACKING_SUSPENDED = "delta.rowTrackingSuspended";

  /** In ALTER TABLE this stands for the table's description, as it does in Spark. */
  public static final String COMMENT = "comment";

  /** What the table's files and log rest on. */
  private static final Pattern PERMANENT =
      Pattern.compile(
          "(?i)delta\\.(columnMapping\\..*|rowTracking.*|inCommitTimestampEnablement\\w+)");

  private static final Pattern PROTOCOL =
      Pattern.compile("(?i)delta\\.(feature\\..*|min(Reader|Writer)Version)");
  private static final Pattern UNSUPPORTED =
      Pattern.compile(
          "(?i)delta\\.(enable(Iceberg|Variant)\\w*=true|universalFormat\\..*|checkpointPolicy=v2"
              + "|constraints\\..*|compatibility\\.symlinkFormatManifest\\.enabled=true|rowTrackingSuspended=.*"
              + "|(columnMapping\\.maxColumnId|rowTracking\\.\\w+|inCommitTimestampEnablement\\w+)=.*)");
  private static final Pattern SWITCH =
      Pattern.compile("(?i)delta\\.(enable\\w+|appendOnly|checkpoint\\.writeStats\\w+)");

  private TableProperties() {}

  /** The properties under the names that Delta spells them with, if all can be honoured. */
  public static Map<String, String> validated(Map<String, String> asked) {
    Map<String, String> valid = new HashMap<>();
    asked.forEach((key, value) -> valid.putAll(validated(key, value)));
    return valid;
  }

  private static Map<String, String> validated(String key, String value) {
    boolean isSwitch = SWITCH.matcher(key).matches();
    String plain =
        isSwitch || key.equalsIgnoreCase(TableDefinition.MAPPING_MODE)
            ? value.toLowerCase(Locale.ROOT)
            : value;
    if (PROTOCOL.matcher(key).matches()) {
      throw refusal(
          key,
          "A table gets the lowest protocol that serves it. Set the property that turns the feature on, such as delta.enableDeletionVectors.");
    } else if (UNSUPPORTED.matcher(key + "=" + value).matches()) {
      throw refusal(key, "tealrun does not write tables with that setting.");
    } else if (isSwitch && !Set.of("true", "false").contains(plain)) {
      throw refusal(key, "It must be true or false, and is '" + value + "'.");
    }
    Optional<TuningProperty> tuning = TuningProperty.named(key);
    if (tuning.isPresent()) {
      if (!tuning.get().form().test(value)) {
        throw refusal(key, "It must be " + tuning.get().expected() + ", and is '" + value + "'.");
      }
      return Map.of(tuning.get().key(), value);
    }
    try {
      return TableConfig.validateAndNormalizeDeltaProperties(Map.of(key, plain));
    } catch (UnknownConfigurationException e) {
      throw refusal(
          key,
          "tealrun knows no Delta property of that name."
              + Suggestions.didYouMean(key, knownKeys()));
    } catch (RuntimeException e) {
      throw refusal(key, "Delta does not accept '" + value + "' for it: " + e.getMessage());
    }
  }

  private static List<String> knownKeys() {
    Stream<TableConfig<?>> common =
        Stream.of(
            TableConfig.APPEND_ONLY_ENABLED,
            TableConfig.CHANGE_DATA_FEED_ENABLED,
            TableConfig.CHECKPOINT_INTERVAL,
            TableConfig.COLUMN_MAPPING_MODE,
            TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS,
            TableConfig.DATA_SKIPPING_STATS_COLUMNS,
            TableConfig.DELETION_VECTORS_CREATION_ENABLED,
            TableConfig.LOG_RETENTION,
            TableConfig.ROW_TRACKING_ENABLED,
            TableConfig.TOMBSTONE_RETENTION);
    return Stream.concat(
            common.map(TableConfig::getKey), TuningProperty.ALL.stream().map(TuningProperty::key))
        .toList();
  }

  /** The definition of a table, or of one yet to be made, once these properties are set. */
  public static TableDefinition set(Optional<TableDefinition> base, Map<String, String> asked) {
    TableDefinition before = base.orElseGet(TableDefinition::empty);
    Map<String, String> changes = validated(asked);
    String mode = changes.remove(TableDefinition.MAPPING_MODE);
    if (mode != null && !mode.equalsIgnoreCase(before.mapping().name())) {
      if (base.isPresent()
          && (before.mapping() != TableDefinition.Mapping.NONE || !mode.equals("name"))) {
        throw refusal(
            TableDefinition.MAPPING_MODE,
            "On a table that exists, it can only change from none to name.");
      }
      before = before.startingToMap(mode);
    }
    if ("true".equals(changes.get(ROW_TRACKING)) && !before.enables(ROW_TRACKING)) {
      if (base.isPresent()) {
        throw refusal(
            ROW_TRACKING,
            "The rows already in the table have no ids. Set it when a table is created.");
      }
      changes.put(ROW_ID_COLUMN, "_row-id-col-" + UUID.randomUUID());
      changes.put(ROW_COMMIT_VERSION_COLUMN, "_row-commit-version-col-" + UUID.randomUUID());
    }
    return before.withProperties(changes);
  }

  /**
   * As {@link #set}, for SET TBLPROPERTIES, which can also describe the table and ask for the
   * feature of a type.
   *
   * @param current differs from the definition of {@code base} only in a plan
   */
  public static TableDefinition alter(
      Optional<TableSnapshot> base, TableDefinition current, Map<String, String> asked) {
    Map<String, String> plain = new HashMap<>();
    TableDefinition after = current;
    for (Map.Entry<String, String> property : asked.entrySet()) {
      Optional<ReaderFeature> feature =
          ReaderFeature.ofType(property.getKey(), property.getValue());
      if (property.getKey().equals(COMMENT)) {
        after = after.withDescription(property.getValue());
      } else if (feature.isEmpty()) {
        plain.put(property.getKey(), property.getValue());
      } else if (!feature.get().isOn(base, current)) {
        after = after.withProperties(feature.get().property());
      }
    }
    after = set(Optional.of(after), plain);
    if (!IndexedColumns.haveSameList(current, after)) {
      IndexedColumns.check(after);
    }
    return after;
  }

  /** The definition without these properties. Only Delta's own keys ignore case. */
  public static TableDefinition unset(TableDefinition before, List<String> keys, boolean ifExists) {
    TableDefinition after = before;
    for (String asked : keys) {
      Optional<String> key =
          before.properties().keySet().stream()
              .filter(
                  name ->
                      name.startsWith("delta.") ? name.equalsIgnoreCase(asked) : name.equals(asked))
              .findFirst();
      if (key.isPresent()) {
        checkRemovable(key.get());
        after = after.withoutProperty(key.get());
      } else if (asked.equals(COMMENT)) {
        after = after.withDescription("");
      } else if (!ifExists) {
        throw new TealrunException(
            "It has no property "
                + asked
                + "."
                + Suggestions.didYouMean(asked, before.properties().keySet()));
      }
    }
    return after;
  }

  private static void checkRemovable(String key) {
    if (key.startsWith(Constraint.PREFIX)) {
      throw new TealrunException("Property " + key + " is a constraint. Say DROP CONSTRAINT.");
    } else if (PERMANENT.matcher(key).matches()) {
      throw new TealrunException(
          "Property " + key + " cannot be unset, because the table's files or log rest on it.");
    }
  }

  /** Refuses a change data feed beside a column that has the name of one of the feed's own. */
  public static void checkChangeFeed(TableDefinition definition) {
    for (Field own : ChangeFeed.COLUMNS) {
      if (definition.hasChangeFeed() && definition.schema().field(own.name()).isPresent()) {
        throw new TealrunException(
            "A table with a change data feed cannot have a column "
                + own.name()
                + ", which the feed adds itself. Give the column another name.");
      }
    }
  }

  private static TealrunException refusal(String key, String reason) {
    return new TealrunException("Property " + key + " cannot be set. " + reason);
  }
}
