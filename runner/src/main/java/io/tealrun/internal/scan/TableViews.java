package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session's views of Delta tables. Before each statement, each is given the files it needs. */
public final class TableViews {
  private static final class View {
    final String name;
    final FileSet source;

    /** What it reads now; null while it is undefined or a probe. */
    @Nullable List<DataFile> files;

    /** The physical names of the columns that its files may lack now. */
    Set<String> unused = Set.of();

    View(String name, FileSet source) {
      this.name = name;
      this.source = source;
    }
  }

  private final Session session;
  private final ScanProbe probe;
  private final Footers footers;
  private final LocalCopies copies;
  private final Map<List<String>, View> views = new LinkedHashMap<>();
  private final Set<String> schemas = new HashSet<>();
  private final Map<String, String> schemasApart = new HashMap<>();

  public TableViews(Session session, ScanProbe probe, LocalCopies copies, Footers footers) {
    this.footers = footers;
    this.copies = copies;
    this.session = session;
    this.probe = probe;
  }

  public boolean has(List<String> name) {
    return views.containsKey(name.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList());
  }

  /** Tells whether the view is new. */
  public boolean add(String schema, String table, FileSet source) {
    List<String> key = List.of(schema, table.toLowerCase(Locale.ROOT));
    return !views.containsKey(key)
        && views.put(key, new View(createSchema(schema) + "." + identifier(table), source)) == null;
  }

  /** Adds a view in a schema of its own, and returns its name. */
  public String addApart(String table, TableSnapshot snapshot, FileSet source) {
    return addApart(table, snapshot.table().location().url() + "@" + snapshot.version(), source);
  }

  /** As {@link #addApart(String, TableSnapshot, FileSet)}, for files that need not be a version. */
  public String addApart(FileSet source) {
    return addApart("files", "set " + schemasApart.size(), source);
  }

  private String addApart(String table, String identity, FileSet source) {
    String schema = schemasApart.computeIfAbsent(identity, unused -> "#" + schemasApart.size());
    add(schema, table, source);
    return identifier(schema) + "." + identifier(table);
  }

  /** Makes sure that the session has a schema, and returns its full name. */
  public String createSchema(String schema) {
    String qualified = session.catalog() + "." + identifier(schema);
    if (schemas.add(schema)) {
      session.execute("CREATE SCHEMA IF NOT EXISTS " + qualified);
    }
    return qualified;
  }

  /** For a statement that needs columns but no rows. */
  public void prepareColumns() {
    views.values().stream()
        .filter(view -> view.files == null)
        .forEach(view -> define(view, List.of()));
  }

  /** For a statement whose plan cannot be known. */
  public void prepareAllFiles() {
    views.values().forEach(view -> define(view, view.source.files()));
  }

  /** Leaves out the files that hold no row which {@code statement} could use. */
  public void prepareFor(String statement) {
    List<View> probed = new ArrayList<>();
    for (View view : views.values()) {
      if (view.source.files().size() > (view.source.isRemote() ? 0 : 1)) {
        probed.add(view);
      } else {
        define(view, view.source.files());
      }
    }
    if (probed.isEmpty()) {
      return;
    }
    Optional<List<ScanProbe.Scan>> scans = scans(statement, probed);
    for (int i = 0; i < probed.size(); i++) {
      View view = probed.get(i);
      int tag = i;
      if (scans.isEmpty()) {
        define(view, view.source.files());
      } else {
        List<ScanProbe.Scan> own = scans.get().stream().filter(scan -> scan.tag() == tag).toList();
        define(
            view,
            FileSkipping.filesFor(session, view.source, own),
            unusedColumns(view.source.definition(), own));
      }
    }
  }

  private Optional<List<ScanProbe.Scan>> scans(String statement, List<View> probed) {
    try {
      for (int tag = 0; tag < probed.size(); tag++) {
        View view = probed.get(tag);
        view.files = null;
        create(view, probe.standIn(session, view.source.definition().schema(), tag));
      }
      return ScanProbe.scans(session, statement);
    } catch (DuckException failsAgainWhenItRuns) {
      return Optional.empty();
    }
  }

  private static Set<String> unusedColumns(TableDefinition definition, List<ScanProbe.Scan> scans) {
    if (definition.mapping() == TableDefinition.Mapping.ID) {
      return Set.of(); // Names in the files need not be the schema's.
    }
    List<Field> fields = definition.schema().fields();
    return IntStream.range(0, fields.size())
        .filter(position -> scans.stream().noneMatch(scan -> scan.columns().contains(position)))
        .mapToObj(position -> fields.get(position).physicalName())
        .collect(toSet());
  }

  private void define(View view, List<DataFile> files) {
    define(view, files, Set.of());
  }

  private void define(View view, List<DataFile> files, Set<String> unused) {
    if (!files.equals(view.files) || !unused.equals(view.unused)) {
      create(
          view,
          new TableScan(session, view.source.table(), view.source.definition())
              .sql(files, copies.paths(view.source.table(), files, unused), footers));
      view.files = files;
      view.unused = unused;
    }
  }

  private void create(View view, String query) {
    // Binding reads footers, and the query that uses the view binds it anyway.
    session.execute("CREATE OR REPLACE VIEW " + view.name + " WITH (DEFER_BINDING) AS " + query);
  }

  /** A line for each table, saying how many of its files the last statement read. */
  public String report() {
    return views.values().stream()
        .map(
            view ->
                String.format(
                    Locale.ROOT,
                    "%s: %d of %d files read\n",
                    view.source.label(),
                    requireNonNullElse(view.files, List.of()).size(),
                    view.source.files().size()))
        .collect(joining());
  }
}
