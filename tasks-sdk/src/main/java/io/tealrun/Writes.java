package io.tealrun;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
   * The columns by which merge and scd2 match rows. In the query's rows they are not NULL, and
   * unique unless {@link #sequenceBy} orders them.
   */
  default T key(String... columns) {
    return with(WriteOptions.KEY, List.of(columns));
  }

  /** Makes a merge leave matching rows as they are. */
  default T insertOnly() {
    return with(WriteOptions.INSERT_ONLY, true);
  }

  /**
   * Makes a merge delete, and scd2 close, the rows whose key the query lacks, for a query that
   * gives every row.
   */
  default T deleteMissing() {
    return with(WriteOptions.DELETE_MISSING, true);
  }

  /**
   * The columns that order a key's events. In a merge the latest event wins, whenever it arrives.
   * In scd2 they give {@code valid_from} and {@code valid_to}.
   */
  default T sequenceBy(String... columns) {
    return with(WriteOptions.SEQUENCE_BY, List.of(columns));
  }

  /**
   * The SQL condition for the query's rows that delete their key. It may use a task's parameters.
   */
  default T deleteWhen(String predicate) {
    return with(WriteOptions.DELETE_WHEN, predicate);
  }

  /**
   * Makes scd2 start a version only when one of these columns changes. The others are updated in
   * place.
   */
  default T track(String... columns) {
    return with(WriteOptions.TRACK, List.of(columns));
  }

  /** Leaves these columns of the query out of the table. {@link #deleteWhen} can still use them. */
  default T except(String... columns) {
    return with(WriteOptions.EXCEPT, List.of(columns));
  }

  /** The SQL condition for the rows that replace_where replaces. It may use a task's parameters. */
  default T where(String predicate) {
    return with(WriteOptions.WHERE, predicate);
  }

  /**
   * Skips an append, merge or scd2 if the table already holds this batch from a task of the same
   * name. It may use a task's parameters.
   */
  default T batchId(String id) {
    return with(WriteOptions.BATCH_ID, id);
  }

  /**
   * Names that the task has had. It does not take again the batches and changes that it took under
   * them.
   */
  default T renamedFrom(String... tasks) {
    return with(WriteOptions.RENAMED_FROM, List.of(tasks));
  }

  /**
   * Tasks of other pipelines that load the same batch ids, or the changes of the same source, into
   * the table.
   */
  default T alongside(String... tasks) {
    return with(WriteOptions.ALONGSIDE, List.of(tasks));
  }

  /** Adds a condition without which nothing is committed. */
  default T check(Check check) {
    List<Check> more = new ArrayList<>(options().checks());
    more.add(check);
    return with(WriteOptions.CHECKS, more);
  }

  /**
   * Partitions the table by these columns. With none, an overwrite removes the partitioning. When
   * this is not called, a table keeps the partitioning it has; an append cannot change it.
   */
  default T partitionBy(String... columns) {
    return with(WriteOptions.PARTITION_BY, List.of(columns));
  }

  /** Sorts the rows written, within each partition, so that filters on these columns skip more. */
  default T sortBy(String... columns) {
    return with(WriteOptions.SORT_BY, List.of(columns));
  }

  /** Adds the columns and struct fields that the query has and the table lacks. */
  default T mergeSchema() {
    return with(WriteOptions.MERGE_SCHEMA, true);
  }

  /** Sets a table property, in the same commit as the rows. */
  default T property(String key, String value) {
    Map<String, String> more = new HashMap<>(options().properties());
    more.put(key, value);
    return with(WriteOptions.PROPERTIES, more);
  }

  /** Stores the table's description, in the same commit as the rows. An empty one removes it. */
  default T description(String text) {
    return with(WriteOptions.DESCRIPTION, text);
  }

  /**
   * Stores a comment on a column, or on a struct's field as {@code s.a}. An empty one removes it.
   */
  default T column(String name, String comment) {
    Map<String, String> more = new HashMap<>(options().columns());
    more.put(name, comment);
    return with(WriteOptions.COLUMNS, more);
  }

  /**
   * Stores new {@code TIMESTAMP} columns as Delta's {@code timestamp_ntz} instead of as instants.
   * Fabric's SQL endpoint leaves such columns out.
   */
  default T timestampNtz() {
    return with(WriteOptions.TIMESTAMP_NTZ, true);
  }

  private <V> T with(WriteOption<V> option, V value) {
    return withOptions(options().with(option, value));
  }
}
