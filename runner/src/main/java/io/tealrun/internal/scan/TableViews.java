package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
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

/**
 * A session's {@linkplain TableScan scans} of Delta tables, as views. Before each statement, each
 * view is given the files that the statement needs, and the statement's filters are recorded.
 */
public final class TableViews {
  static final String OWN_SCHEMA = "main";

  /** Beside reading more than this, making a view costs little. */
  private static final long MAX_DEFERRED_BYTES = 1_000_000;

  /** A deferred view's SQL is parsed again for each query. */
  private static final int MAX_DEFERRED_LENGTH = 2_000;

  static final class View {
    final String schema;
    final String name;
    final TableScan source;

    /** What it reads now; null while it is undefined or a probe. */
    @Nullable List<DataFile> files;

    /** The physical names of the columns that its files may lack now. */
    Set<String> unused = Set.of();

    /** If set, only the statements that spell this name use the view. */
    @Nullable String usedOnlyAs;

    View(String schema, String name, TableScan source) {
      this.schema = schema;
      this.name = name;
      this.source = source;
    }
  }

  private final Session session;
  private final ScanProbe probe;
  private final Footers footers;
  private final LocalCopies copies;
  private final Map<List<String>, View> views = new LinkedHashMap<>();
  private final Set<String> schemas = new HashSet<>(Set.of(OWN_SCHEMA));
  private final Map<String, String> schemasApart = new HashMap<>();

  private final Map<String, ScanFilter> filters = new HashMap<>();
  private final OwnViews own;

  public TableViews(Session session, ScanProbe probe, LocalCopies copies, Footers footers) {
    this.footers = footers;
    this.copies = copies;
    this.session = session;
    this.probe = probe;
    this.own = new OwnViews(session, this);
  }

  public OwnViews own() {
    return own;
  }

  public boolean has(List<String> name) {
    return views.containsKey(name.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList());
  }

  /** Tells whether the view is new. */
  public boolean add(String schema, String table, TableScan source) {
    if (views.containsKey(List.of(schema, table.toLowerCase(Locale.ROOT)))) {
      return false;
    }
    createSchema(schema);
    register(new View(schema, table, source));
    return true;
  }

  void register(View view) {
    views.put(List.of(view.schema, view.name.toLowerCase(Locale.ROOT)), view);
    record(view, ScanFilter.NONE);
  }

  /** Adds a view in a schema of its own, and returns its name. */
  public String addApart(String table, TableSnapshot snapshot, TableScan source) {
    String schema =
        schemasApart.computeIfAbsent(
            snapshot.table().location().url() + "@" + snapshot.version(),
            unused -> "#" + schemasApart.size());
    add(schema, table, source);
    return identifier(schema) + "." + identifier(table);
  }

  /**
   * The rows that the statements so far could have used, by the URL of each table that has a view.
   * Scans of chosen files do not count, for no commit changes what those hold.
   */
  public Map<String, ScanFilter> filters() {
    return Map.copyOf(filters);
  }

  void record(View view, ScanFilter filter) {
    if (view.source.kind() == TableScan.Kind.TABLE) {
      filters.merge(view.source.table().location().url(), filter, ScanFilter::or);
    }
  }

  /** Notes that any commit which changes the table's rows could change what was read. */
  public void dependOnAllRows(DeltaTable table) {
    filters.put(table.location().url(), ScanFilter.ALL);
  }

  /** Makes sure that the session has a schema, and returns its full name. */
  public String createSchema(String schema) {
    String qualified = session.catalog() + "." + identifier(schema);
    if (schemas.add(schema)) {
      session.defineSchema(schema);
    }
    return qualified;
  }

  /** Has names without a schema looked up in these schemas, and then in the lakehouse's own. */
  public void searchIn(String first, String lakehouseSchema) {
    session.setUp(
        "search path", "SET search_path = " + string(first + "," + createSchema(lakehouseSchema)));
  }

  /** For a statement that needs columns but no rows. */
  public void prepareColumns() {
    views.values().stream()
        .filter(view -> view.files == null)
        .forEach(view -> define(view, List.of()));
  }

  /** For explaining a statement, whose plan then holds whatever rows the tables have. */
  public void prepareProbes(String statement) {
    for (View view : views.values()) {
      if (view.usedOnlyAs == null || statement.contains(view.usedOnlyAs)) {
        view.files = null;
        create(view, probe.standIn(session, view.source, 0));
      }
    }
  }

  /** For a statement whose plan cannot be known. */
  public void prepareAllFiles() {
    views.values().forEach(this::readWhole);
  }

  private void readWhole(View view) {
    record(view, ScanFilter.ALL);
    define(view, view.source.files());
  }

  /** Leaves out the files that hold no row which {@code statement} could use. */
  public void prepareFor(String statement) {
    List<View> probed = new ArrayList<>();
    for (View view : views.values()) {
      if (view.usedOnlyAs != null) {
        if (statement.contains(view.usedOnlyAs)) {
          probed.add(view);
        }
      } else if (view.source.files().size() > (view.source.table().isRemote() ? 0 : 1)) {
        probed.add(view);
      } else {
        readWhole(view);
      }
    }
    if (probed.isEmpty()) {
      return;
    }
    Optional<List<ScanProbe.Scan>> scans = scans(statement, probed, /* isRetried= */ true);
    for (int i = 0; i < probed.size(); i++) {
      View view = probed.get(i);
      int tag = i;
      if (scans.isEmpty()) {
        readWhole(view);
      } else {
        readFor(view, scans.get().stream().filter(scan -> scan.tag() == tag).toList());
      }
    }
  }

  private void readFor(View view, List<ScanProbe.Scan> scans) {
    TableDefinition definition = view.source.definition();
    List<ScanProbe.Filters> alternatives = scans.stream().map(ScanProbe.Scan::filters).toList();
    record(view, ScanFilter.of(session, definition, alternatives));
    define(
        view,
        FileSkipping.select(session, definition, view.source.files(), alternatives),
        unusedColumns(definition, scans));
  }

  /** The filters by which a statement would read a view; empty if its plan cannot be known. */
  Optional<List<ScanProbe.Filters>> filtersOn(View wanted, String statement) {
    List<View> probed = new ArrayList<>(List.of(wanted));
    views.values().stream().filter(view -> view.usedOnlyAs == null).forEach(probed::add);
    return scans(statement, probed, /* isRetried= */ false)
        .map(
            scans ->
                scans.stream()
                    .filter(scan -> scan.tag() == 0)
                    .map(ScanProbe.Scan::filters)
                    .toList());
  }

  /** The files of a scan that hold a column which its table has dropped, by their footers. */
  public List<DataFile> withDroppedColumns(TableScan source) {
    if (source.definition().mapping() == TableDefinition.Mapping.NONE) {
      return List.of(); // Without it, only a rewrite drops a column.
    }
    Set<String> unused =
        source.definition().schema().fields().stream().map(Field::physicalName).collect(toSet());
    List<LocalFile> files = copies.of(source.table(), source.files(), unused);
    Map<String, ParquetNode> schemas = footers.of(session, source, files);
    var dropped = new DroppedColumns(source.definition());
    return files.stream()
        .filter(file -> dropped.areIn(requireNonNull(schemas.get(file.path()))))
        .map(LocalFile::logged)
        .toList();
  }

  private Optional<List<ScanProbe.Scan>> scans(
      String statement, List<View> probed, boolean isRetried) {
    try {
      for (int tag = 0; tag < probed.size(); tag++) {
        View view = probed.get(tag);
        view.files = null;
        create(view, probe.standIn(session, view.source, tag));
      }
      return ScanProbe.scans(session, statement);
    } catch (DuckException failsAgainWhenItRuns) {
      if (isRetried && ChangeScan.missingView(failsAgainWhenItRuns).isPresent()) {
        throw failsAgainWhenItRuns; // Before every file is fetched for a try that cannot succeed.
      }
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

  /** For a view of tealrun's own, which is given no other files afterwards. */
  void defineFixed(View view, List<DataFile> files) {
    String query = query(view, files, Set.of());
    if (DataFile.bytesIn(files) < MAX_DEFERRED_BYTES && query.length() < MAX_DEFERRED_LENGTH) {
      session.deferView(createSchema(view.schema), view.name, query);
    } else {
      create(view, query);
    }
  }

  private void define(View view, List<DataFile> files) {
    define(view, files, Set.of());
  }

  private void define(View view, List<DataFile> files, Set<String> unused) {
    if (!files.equals(view.files) || !unused.equals(view.unused)) {
      create(view, query(view, files, unused));
      view.files = files;
      view.unused = unused;
    }
  }

  private String query(View view, List<DataFile> files, Set<String> unused) {
    return new ScanQuery(session, view.source, footers)
        .sql(copies.of(view.source.table(), files, unused));
  }

  private void create(View view, String query) {
    session.defineView(createSchema(view.schema), view.name, query);
  }

  /** The size of the files that the views read now. */
  public long bytes() {
    return views.values().stream()
        .mapToLong(view -> DataFile.bytesIn(requireNonNullElse(view.files, List.of())))
        .sum();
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
