package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Makes the views through which tealrun's own SQL reads a table, or chosen files of one. */
public final class OwnViews {
  private final Session session;
  private final TableViews views;
  private final Set<String> names = new HashSet<>();
  private int count;

  OwnViews(Session session, TableViews views) {
    this.session = session;
    this.views = views;
  }

  /** Whether a name is that of one of these views. */
  public boolean has(List<String> name) {
    return name.size() == 1 && names.contains(name.get(0));
  }

  /**
   * Adds a view, and returns its name. The filters on a whole {@linkplain TableScan.Kind#TABLE
   * table} are always worked out, and a statement must name that view itself, not through another
   * view.
   */
  public String add(TableScan source) {
    View view = numbered(source);
    String name = identifier(view.name);
    if (source.kind() == TableScan.Kind.COPY) {
      views.defineFixed(view, source.files());
    } else {
      view.usedOnlyAs = source.kind() == TableScan.Kind.TABLE ? name : null;
      views.register(view);
    }
    return name;
  }

  /**
   * As above, for SQL that keeps to the rows within these ranges. No plan is needed to skip files
   * by those, but only a plan tells which columns of a remote table to fetch.
   */
  public String add(TableScan source, List<ColumnRange> ranges) {
    if (source.table().isRemote()) {
      return add(source);
    }
    View view = numbered(source);
    List<ScanProbe.Filters> within = List.of(ColumnRange.filters(source.definition(), ranges));
    views.record(view, ScanFilter.of(session, source.definition(), within));
    views.defineFixed(
        view, FileSkipping.within(session, source.definition(), source.files(), ranges));
    return identifier(view.name);
  }

  /** Makes a view of all of a scan's files at once, under a name that tealrun's own SQL knows. */
  public void defineAs(String name, TableScan source) {
    views.defineFixed(named(name, source), source.files());
  }

  /**
   * The files of a scan that could hold a row which a statement uses. None is opened, and nothing
   * is recorded as read.
   *
   * @param statement gives the statement's text, from the name of a view of the scan
   */
  public List<DataFile> select(TableScan source, UnaryOperator<String> statement) {
    View view = numbered(source);
    return views
        .filtersOn(view, statement.apply(identifier(view.name)))
        .map(filters -> FileSkipping.select(session, source.definition(), source.files(), filters))
        .orElse(source.files());
  }

  private View numbered(TableScan source) {
    return named("tealrun__apart_" + count++, source);
  }

  private View named(String name, TableScan source) {
    names.add(name);
    return new View(TableViews.OWN_SCHEMA, name, source);
  }
}
