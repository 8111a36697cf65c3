package io.tealrun.internal.lineage;

import io.tealrun.internal.catalog.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a task reads and writes, as far as its SQL tells.
 *
 * @param reads the lakehouse tables that it may read, through views and macros too
 * @param unknown why it may read or change more than that, which makes it a barrier
 * @param files the paths, URLs and wildcards that it reads, as it spells them
 * @param unrepeatable why the same tables and files might give another result, such as now()
 * @param definitions the SQL of the views, macros and settings from outside the task that it uses
 * @param quarantine the table that takes its bad rows
 */
public record TaskLineage(
    Set<TableName> reads,
    Optional<TableName> writes,
    Optional<String> unknown,
    List<String> files,
    Optional<String> unrepeatable,
    List<String> definitions,
    Optional<TableName> quarantine) {
  /** Why a statement that only prepares the session is a barrier. */
  public static final String SHARED = "it changes the session";

  /** Why a task that writes files is a barrier. */
  public static final String WRITES_FILES = "it writes files that other tasks may read";

  /** Why a drop, rename or undrop is a barrier. */
  public static final String MOVES_TABLE = "it changes which tables there are";

  /**
   * Why a refresh, or upkeep by a wildcard, is a barrier. It changes no table's rows or columns.
   */
  public static final String KEEPS_TABLES = "its tables are not known until it runs";

  /** Of a task that quarantines no rows. */
  public TaskLineage(
      Set<TableName> reads,
      Optional<TableName> writes,
      Optional<String> unknown,
      List<String> files,
      Optional<String> unrepeatable,
      List<String> definitions) {
    this(reads, writes, unknown, files, unrepeatable, definitions, Optional.empty());
  }

  /** Every table that it writes. */
  public List<TableName> written() {
    return Stream.concat(writes.stream(), quarantine.stream()).toList();
  }

  /** The same task, whose result may differ each time for this reason. */
  public TaskLineage unrepeatableSince(String why) {
    return new TaskLineage(
        reads, writes, unknown, files, Optional.of(why), definitions, quarantine);
  }

  /** A task of which nothing can be known. */
  public static TaskLineage opaque(String why) {
    return new TaskLineage(
        Set.of(), Optional.empty(), Optional.of(why), List.of(), Optional.of(why), List.of());
  }

  /** The same task, which takes those of a pattern's files that are new. */
  public TaskLineage lookingFor(String pattern) {
    List<String> all = Stream.concat(files.stream(), Stream.of(pattern)).toList();
    return new TaskLineage(
        reads,
        writes,
        unknown,
        all,
        Optional.of("it looks for new files"),
        definitions,
        quarantine);
  }
}
