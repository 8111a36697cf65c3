package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
import java.util.function.UnaryOperator;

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
    Map<String, String> properties,
    List<String> key,
    boolean insertOnly,
    Optional<String> where,
    Optional<String> batchId,
    List<Check> checks) {
  public WriteOptions {
    key = distinct("key", key);
    checks = List.copyOf(checks);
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
    return new WriteOptions(
        mode,
        false,
        Optional.empty(),
        List.of(),
        false,
        Map.of(),
        List.of(),
        false,
        Optional.empty(),
        Optional.empty(),
        List.of());
  }

  /** The same options in another mode. */
  public WriteOptions withMode(Mode newMode) {
    return with(draft -> draft.mode = newMode);
  }

  /** The same options, with {@code change} applied to their SQL, batch id and accepted values. */
  public WriteOptions withText(UnaryOperator<String> change) {
    return with(
        draft -> {
          draft.where = where.map(change);
          draft.batchId = batchId.map(change);
          draft.checks.replaceAll(
              check -> {
                if (check instanceof Check.AcceptedValues accepted) {
                  return new Check.AcceptedValues(
                      accepted.column(),
                      accepted.values().stream()
                          .map(value -> value instanceof String text ? change.apply(text) : value)
                          .toList());
                }
                return check instanceof Check.Sql sql
                    ? Check.sql(change.apply(sql.badRows()))
                    : check;
              });
        });
  }

  /** Why these options do not go together, if they do not. */
  public Optional<String> mismatch() {
    if (key.isEmpty() == (mode == Mode.MERGE)) {
      return Optional.of(key.isEmpty() ? "Mode merge needs a key." : notFor("key", "merge"));
    } else if (where.isEmpty() == (mode == Mode.REPLACE_WHERE)) {
      return Optional.of(
          where.isEmpty() ? "Mode replace_where needs a where." : notFor("where", "replace_where"));
    } else if (insertOnly && mode != Mode.MERGE) {
      return Optional.of(notFor("insert_only", "merge"));
    } else if (batchId.isPresent() && mode != Mode.APPEND && mode != Mode.MERGE) {
      return Optional.of(notFor("batch_id", "append or merge"));
    }
    return Optional.empty();
  }

  private String notFor(String option, String modes) {
    return option + " is for mode " + modes + ", not " + mode.label() + ".";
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
    List<String> key;
    boolean insertOnly;
    Optional<String> where;
    Optional<String> batchId;
    final List<Check> checks;

    private Draft(WriteOptions from) {
      mode = from.mode;
      timestampNtz = from.timestampNtz;
      partitionBy = from.partitionBy;
      sortBy = from.sortBy;
      mergeSchema = from.mergeSchema;
      properties = new HashMap<>(from.properties);
      key = from.key;
      insertOnly = from.insertOnly;
      where = from.where;
      batchId = from.batchId;
      checks = new ArrayList<>(from.checks);
    }

    private WriteOptions build() {
      return new WriteOptions(
          mode,
          timestampNtz,
          partitionBy,
          sortBy,
          mergeSchema,
          properties,
          key,
          insertOnly,
          where,
          batchId,
          checks);
    }
  }
}
