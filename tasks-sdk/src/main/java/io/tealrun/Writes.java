package io.tealrun;

import java.util.List;
import java.util.Optional;

/**
 * The options of anything that writes a table. Each method returns a changed copy.
 *
 * @param <T> the type of that copy
 */
public interface Writes<T> {
  /** The options set so far. */
  WriteOptions options();

  /** Replaces every option. */
  T withOptions(WriteOptions options);

  /**
   * The columns by which a merge matches rows. In the query's rows they are unique and not NULL.
   */
  default T key(String... columns) {
    return withOptions(options().with(draft -> draft.key = List.of(columns)));
  }

  /** Makes a merge leave matching rows as they are. */
  default T insertOnly() {
    return withOptions(options().with(draft -> draft.insertOnly = true));
  }

  /** The SQL condition for the rows that replace_where replaces. It may use a task's parameters. */
  default T where(String predicate) {
    return withOptions(options().with(draft -> draft.where = Optional.of(predicate)));
  }

  /**
   * Skips an append or merge if the table already holds this batch from a task of the same name. It
   * may use a task's parameters.
   */
  default T batchId(String id) {
    return withOptions(options().with(draft -> draft.batchId = Optional.of(id)));
  }

  /** Adds a condition without which nothing is committed. */
  default T check(Check check) {
    return withOptions(options().with(draft -> draft.checks.add(check)));
  }

  /**
   * Partitions the table by these columns. With none, an overwrite removes the partitioning. When
   * this is not called, a table keeps the partitioning it has; an append cannot change it.
   */
  default T partitionBy(String... columns) {
    return withOptions(options().with(draft -> draft.partitionBy = Optional.of(List.of(columns))));
  }

  /** Sorts the rows written, within each partition, so that filters on these columns skip more. */
  default T sortBy(String... columns) {
    return withOptions(options().with(draft -> draft.sortBy = List.of(columns)));
  }

  /** Adds the columns and struct fields that the query has and the table lacks. */
  default T mergeSchema() {
    return withOptions(options().with(draft -> draft.mergeSchema = true));
  }

  /** Sets a table property, in the same commit as the rows. */
  default T property(String key, String value) {
    return withOptions(options().with(draft -> draft.properties.put(key, value)));
  }

  /**
   * Stores new {@code TIMESTAMP} columns as Delta's {@code timestamp_ntz} instead of as instants.
   * Fabric's SQL endpoint leaves such columns out.
   */
  default T timestampNtz() {
    return withOptions(options().with(draft -> draft.timestampNtz = true));
  }
}
