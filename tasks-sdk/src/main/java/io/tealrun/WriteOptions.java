package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * How rows are written to a table. Immutable; set through the methods of {@link Writes}.
 *
 * @param partitionBy absent to keep whatever partitioning the table has
 */
public record WriteOptions(
    Mode mode,
    boolean timestampNtz,
    Optional<List<String>> partitionBy,
    List<String> sortBy,
    boolean mergeSchema,
    Map<String, String> properties) {
  public WriteOptions {
    requireNonNull(mode, "mode");
    partitionBy = partitionBy.map(columns -> distinct("partition_by", columns));
    sortBy = distinct("sort_by", sortBy);
    properties = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(properties)));
    if (properties.keySet().stream().anyMatch(String::isBlank)) {
      throw new TealrunException("A table property needs a name.");
    }
  }

  /** The defaults for a mode. */
  public static WriteOptions of(Mode mode) {
    return new WriteOptions(mode, false, Optional.empty(), List.of(), false, Map.of());
  }

  /** The same options in another mode. */
  public WriteOptions withMode(Mode newMode) {
    return with(draft -> draft.mode = newMode);
  }

  WriteOptions with(Consumer<Draft> change) {
    var draft = new Draft(this);
    change.accept(draft);
    return draft.build();
  }

  private static List<String> distinct(String option, List<String> columns) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column.toLowerCase(Locale.ROOT))) {
        throw new TealrunException(option + " names " + column + " twice.");
      }
    }
    return List.copyOf(columns);
  }

  /** A mutable copy, so that each option names only the component it changes. */
  static final class Draft {
    Mode mode;
    boolean timestampNtz;
    Optional<List<String>> partitionBy;
    List<String> sortBy;
    boolean mergeSchema;
    final Map<String, String> properties;

    private Draft(WriteOptions from) {
      mode = from.mode;
      timestampNtz = from.timestampNtz;
      partitionBy = from.partitionBy;
      sortBy = from.sortBy;
      mergeSchema = from.mergeSchema;
      properties = new HashMap<>(from.properties);
    }

    private WriteOptions build() {
      return new WriteOptions(mode, timestampNtz, partitionBy, sortBy, mergeSchema, properties);
    }
  }
}
