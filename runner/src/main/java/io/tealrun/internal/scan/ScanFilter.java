package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Describes the rows of a table that some statements could have used. A write asks it whether the
 * files that another commit added or removed would have changed what those statements found.
 *
 * <p>It errs only towards more rows. It is immutable, and outlives the session that it came from.
 */
public final class ScanFilter {
  /** Any row could have been used. */
  public static final ScanFilter ALL = new ScanFilter(true, Set.of());

  /** No row was used. */
  public static final ScanFilter NONE = new ScanFilter(false, Set.of());

  /** The settings that can change what a filter means. The clock and variables are constants. */
  private static final String SETTINGS =
      """
      concat_ws(' ', current_setting('TimeZone'), current_setting('Calendar'),
        current_setting('default_collation'), current_setting('integer_division'),
        current_setting('ieee_floating_point_ops'))""";

  /** The filters of one scan, with all that their meaning depends on. */
  private record Term(
      ScanProbe.Filters filters, Struct schema, List<String> partitionColumns, String settings) {
    boolean holdsFor(TableDefinition definition, String otherSettings) {
      return schema.equals(definition.schema())
          && partitionColumns.equals(definition.partitionColumns())
          && settings.equals(otherSettings);
    }
  }

  private final boolean all;
  private final Set<Term> terms;

  private ScanFilter(boolean all, Set<Term> terms) {
    this.all = all;
    this.terms = Set.copyOf(terms);
  }

  /** The rows that pass any of these filters, which the session has just planned. */
  static ScanFilter of(
      Session session, TableDefinition definition, List<ScanProbe.Filters> alternatives) {
    if (alternatives.isEmpty()) {
      return NONE;
    } else if (alternatives.stream().anyMatch(ScanProbe.Filters::isEmpty)) {
      return ALL;
    }
    String settings = settings(session);
    Set<Term> terms = new HashSet<>();
    for (ScanProbe.Filters filters : alternatives) {
      terms.add(new Term(filters, definition.schema(), definition.partitionColumns(), settings));
    }
    return new ScanFilter(false, terms);
  }

  /** The rows that either filter lets through. */
  public ScanFilter or(ScanFilter other) {
    if (all || other.all) {
      return ALL;
    }
    Set<Term> both = new HashSet<>(terms);
    both.addAll(other.terms);
    return both.isEmpty() ? NONE : new ScanFilter(false, both);
  }

  /**
   * Those of {@code files} that could hold such a row, judged by partition values and statistics.
   * That is all of them if the columns, or the session's settings, differ from those of the scan.
   */
  public List<DataFile> select(Session session, TableDefinition definition, List<DataFile> files) {
    if (all || files.isEmpty()) {
      return files;
    } else if (terms.isEmpty()) {
      return List.of();
    }
    String settings = settings(session);
    List<ScanProbe.Filters> alternatives = new ArrayList<>();
    for (Term term : terms) {
      if (!term.holdsFor(definition, settings)) {
        return files;
      }
      alternatives.add(term.filters());
    }
    Set<DataFile> passing = Collections.newSetFromMap(new IdentityHashMap<>());
    passing.addAll(FileSkipping.select(session, definition, files, alternatives));
    // A remove action may leave out its partition values, which does not make them NULL.
    int partitionColumns = definition.partitionColumns().size();
    return files.stream()
        .filter(file -> passing.contains(file) || file.partitionValues().size() < partitionColumns)
        .toList();
  }

  private static String settings(Session session) {
    return session.setting(SETTINGS);
  }
}
