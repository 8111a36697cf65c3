package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toSet;

import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a table. Immutable, so threads may share it. */
public final class TableSnapshot {
  private static final long LARGE_CHECKPOINT_BYTES = 1_000_000;
  private static final int VERSIONS_BETWEEN_COSTLY_LISTINGS = 10;

  private final DeltaTable table;
  private final SnapshotImpl kernel;
  private final String commitTag;
  private final TableDefinition definition;
  private @Nullable List<DataFile> files;
  private volatile long bytesOfFiles;
  private volatile @Nullable Map<String, Long> transactions;

  TableSnapshot(DeltaTable table, SnapshotImpl kernel, @Nullable List<DataFile> knownFiles) {
    this(table, kernel, knownFiles, "");
  }

  TableSnapshot(
      DeltaTable table,
      SnapshotImpl kernel,
      @Nullable List<DataFile> knownFiles,
      String commitTag) {
    this.commitTag = commitTag;
    this.table = table;

    this.files = knownFiles;
    this.bytesOfFiles = knownFiles == null ? 0 : HeapEstimate.of(knownFiles);
    TableDefinition stored =
        new TableDefinition(
            SchemaJson.parse(kernel.getMetadata().getSchemaString()),
            kernel.getPartitionColumnNames(),
            kernel.getTableProperties(),
            clusteringColumns(kernel),
            kernel.getMetadata().getDescription());
    stored = ReaderFeature.withoutDormant(stored, kernel.getProtocol()).withoutStaleMapping();
    this.definition =
        kernel.getProtocol().supportsFeature(TableFeatures.GENERATED_COLUMNS_W_FEATURE)
            ? stored
            : ComputedColumn.Generated.ignoredIn(stored);
    this.kernel = KernelSchema.usable(kernel, definition.schema(), table.engine());
  }

  private static List<List<String>> clusteringColumns(SnapshotImpl kernel) {
    if (!TableFeatures.isClusteringTableFeatureSupported(kernel.getProtocol())) {
      return List.of(); // Kernel would replay the log to find that out.
    }
    return kernel.getPhysicalClusteringColumns().orElse(List.of()).stream()
        .map(column -> List.of(column.getNames()))
        .toList();
  }

  /** The same version, of a table that shares this one's log so far. */
  synchronized TableSnapshot of(DeltaTable other) {
    var same = new TableSnapshot(other, kernel, files, commitTag);
    same.transactions = transactions;
    return same;
  }

  /** The same version, now that it has a checkpoint. */
  synchronized TableSnapshot from(Location.Entry checkpoint) {
    var same =
        new TableSnapshot(
            table, KernelSnapshots.from(checkpoint, kernel, table.engine()), files, commitTag);
    // The checkpoint leaves out those that have expired.
    same.transactions = Retention.of(this).transactions().isEmpty() ? transactions : null;
    return same;
  }

  public DeltaTable table() {
    return table;
  }

  public long version() {
    return kernel.getVersion();
  }

  /** Differs if the table is deleted and made again. */
  public String id() {
    return kernel.getMetadata().getId();
  }

  public TableDefinition definition() {
    return definition;
  }

  /** Whether files written for that snapshot are valid in this one too. */
  public boolean acceptsFilesOf(TableSnapshot other) {
    return id().equals(other.id())
        && kernel.getProtocol().equals(other.kernel.getProtocol())
        && definition.equals(other.definition);
  }

  /** The data files. The log is replayed at the first call. */
  public synchronized List<DataFile> files() {
    if (files == null) {
      files = table.reading(this::replay);
      bytesOfFiles = HeapEstimate.of(files);
      table.resized();
    }
    return files;
  }

  /** Whether it has every one of these files, with the same deleted rows. */
  public boolean holds(List<DataFile> wanted) {
    return wanted.isEmpty() || lacking(wanted).isEmpty();
  }

  public List<DataFile> lacking(List<DataFile> wanted) {
    Set<Object> held = files().stream().map(DataFile::identity).collect(toSet());
    return wanted.stream().filter(file -> !held.contains(file.identity())).toList();
  }

  /** The version of each transaction identifier. The log is replayed at the first call. */
  public synchronized Map<String, Long> transactions() {
    if (transactions == null) {
      transactions = table.reading(this::replayTransactions);
    }
    return transactions;
  }

  /** Spares the replay of a version that a change has just made, if its parent's are known. */
  synchronized void inheritTransactions(Optional<TableSnapshot> parent, Change change) {
    Map<String, Long> earlier = parent.isEmpty() ? Map.of() : parent.get().transactions;
    if (earlier != null) {
      Map<String, Long> all = new HashMap<>(earlier);
      all.putAll(change.transactions());
      transactions = all;
    }
  }

  private Map<String, Long> replayTransactions() throws IOException {
    Map<String, Long> found = new HashMap<>();
    LogReplay.of(this)
        .forEach(Set.of(Action.Type.TRANSACTION), txn -> found.put(txn.appId(), txn.appVersion()));
    return found;
  }

  /**
   * Whether work that can wait should call {@link #files}: always if that is cheap, else now and
   * then.
   */
  public synchronized boolean isWorthListing() {
    return files != null
        || version() % VERSIONS_BETWEEN_COSTLY_LISTINGS == 0
        || kernel.getLogSegment().getCheckpoints().stream().mapToLong(part -> part.getSize()).sum()
            < LARGE_CHECKPOINT_BYTES;
  }

  private List<DataFile> replay() throws IOException {
    List<DataFile> found = new ArrayList<>();
    LogReplay.of(this)
        .forEach(Set.of(Action.Type.ADD), add -> found.add(FileActions.dataFile(add)));
    table.checkStillHolds(this);
    // The log is replayed newest first, and people expect to see old rows first.
    found.sort(Comparator.comparingLong(DataFile::modificationTime).thenComparing(DataFile::path));
    return List.copyOf(found);
  }

  /** The files after a change, if they are known without reading the log. */
  synchronized @Nullable List<DataFile> filesAfter(Change change) {
    if (files == null) {
      return null;
    }
    Set<String> removed = change.removed().stream().map(DataFile::path).collect(toSet());
    return Stream.concat(
            files.stream().filter(file -> !removed.contains(file.path())), change.added().stream())
        .toList();
  }

  long retainedBytes() {
    return HeapEstimate.ofMetadata(this) + bytesOfFiles;
  }

  /** The store's tag for its last commit file; empty if unknown. */
  String commitTag() {
    return commitTag;
  }

  SnapshotImpl kernel() {
    return kernel;
  }
}
