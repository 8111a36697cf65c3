package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.StateFile;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Interrupts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keyed rows that a table keeps for its tasks, such as the files that it has loaded, as one {@link
 * Transaction} sees them. They commit with the table's rows, go back with a restore, and end with
 * an overwrite that did not read the table.
 *
 * <p>A commit writes one file, which holds the rows that it puts and absorbs the newest files while
 * they are not much larger. So a state of n rows has about log n files, and a row is rewritten
 * about log n times.
 */
final class TaskState implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskState.class);

  private final Transaction transaction;
  private final DeltaTable table;
  private final Session duckdb;
  private final StateReader reader;
  private final StagingArea area;
  private final String name;
  private final String key;
  private final Optional<StateFile> newest;
  private final List<StateFile> found;
  private @Nullable Path staged;

  /** The copy in the table's folder. */
  private @Nullable StateFile placed;

  private boolean kept;
  private boolean cleared;

  /** {@code key} is SQL: the expressions that tell one row from another. */
  TaskState(Transaction transaction, StagingArea area, String name, String key) {
    this.transaction = transaction;
    this.table = transaction.table();
    this.duckdb = transaction.session().duckdb();
    this.reader = transaction.stateReader();
    this.area = area;
    this.name = name;
    this.key = key;
    this.newest = newestIn(transaction.base());
    this.found = newest.map(reader::filesOf).orElse(List.of());
  }

  /** The version whose commit last changed it, if it has rows. */
  Optional<Long> version() {
    return newest.map(StateFile::version);
  }

  /**
   * A commit that changes nothing but task state. As it changes no row, other engines know it as a
   * compaction.
   */
  static <R> TableOperation.Ready<R> commitAlone(
      Transaction transaction, Map<String, Long> metrics, Function<TableSnapshot, R> result) {
    var note =
        new CommitNote(
            Operation.OPTIMIZE, transaction.author().notes(), metrics, /* blindAppend= */ false);
    return new TableOperation.Ready<>(
        parent -> new Change(parent.orElseThrow().definition(), List.of(), List.of(), note),
        result);
  }

  private Optional<StateFile> newestIn(Optional<TableSnapshot> snapshot) {
    return snapshot.flatMap(present -> Batches.of(present).state(name));
  }

  /** A query of its rows in the transaction's base; empty if none were ever put. */
  Optional<String> query() {
    List<StateFile> files = files();
    return files.isEmpty() ? Optional.empty() : Optional.of(rowsIn(files));
  }

  private List<StateFile> files() {
    return transaction.startsAnew() ? List.of() : found;
  }

  private String rowsIn(List<StateFile> newestFirst) {
    return "FROM "
        + reader.scan(newestFirst)
        + (newestFirst.size() == 1
            ? ""
            : " QUALIFY row_number() OVER (PARTITION BY " + key + " ORDER BY file_index ASC) = 1");
  }

  /** Stages a DuckDB table's rows, each in place of any with its key. Call it once at most. */
  void put(String rows) {
    List<StateFile> files = files();
    int absorbed = 0;
    for (long size = count(rows); absorbed < files.size(); absorbed++) {
      long next = count(reader.scan(List.of(files.get(absorbed))));
      if (next > 2 * size) {
        break;
      }
      size += next;
    }
    String query = "FROM " + rows;
    if (absorbed > 0) {
      query =
          "SELECT * EXCLUDE (tealrun__age) FROM (SELECT *, 0 AS tealrun__age FROM %s UNION ALL BY NAME SELECT *, 1 AS tealrun__age FROM (%s)) QUALIFY row_number() OVER (PARTITION BY %s ORDER BY tealrun__age ASC) = 1"
              .formatted(rows, rowsIn(files.subList(0, absorbed)), key);
    }
    stage(query, files.subList(absorbed, files.size()));
  }

  /** Stages a query's rows in place of all that it has. */
  void replace(String query) {
    stage(query, List.of());
  }

  private void stage(String query, List<StateFile> earlier) {
    try {
      staged = area.newWorkFolder().resolve("state.parquet");
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    duckdb.execute(
        "COPY (%s) TO %s (FORMAT parquet, COMPRESSION zstd, %s)"
            .formatted(
                query, string(new LocalLocation(staged).url()), StateReader.footerOption(earlier)));
  }

  /** Has the commit end the state. */
  void clear() {
    cleared = true;
  }

  private long count(String relation) {
    return duckdb.list("SELECT count(*) FROM " + relation, row -> row.getLong(1)).get(0);
  }

  /**
   * The change that also commits what was put. The file is named for its version, so each try at a
   * commit places it anew.
   *
   * @throws ConflictException if another writer has changed the state since it was read
   */
  Change addTo(Change change, Optional<TableSnapshot> parent) {
    // A staged commit that is renumbered keeps its file's nonce.
    if (cleared && newestIn(parent).map(StateFile::nonce).equals(newest.map(StateFile::nonce))) {
      return change.recording(Batches.withoutState(parent, change.transactions(), name));
    } else if (!parent.equals(transaction.base()) && !newestIn(parent).equals(newest)) {
      throw new ConflictException(table.name());
    }
    Path source = staged;
    if (source == null) {
      return change;
    }
    long version = parent.map(TableSnapshot::version).orElse(-1L) + 1;
    StateFile file =
        placed == null ? StateFile.forVersion(version) : new StateFile(version, placed.nonce());
    if (!file.equals(placed)) {
      place(source, file);
    }
    return change.recording(Batches.withState(parent, change.transactions(), name, file));
  }

  private void place(Path source, StateFile file) {
    try {
      // A commit that waits to be published has outlived the work folder.
      Location content = placed == null ? new LocalLocation(source) : placed.locate(table);
      file.locate(table)
          .create(
              out -> {
                try (InputStream in = Channels.newInputStream(content.open())) {
                  in.transferTo(out);
                }
              });
      deletePlaced();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    placed = file;
  }

  private TealrunException cannotWrite(IOException cause) {
    return Failures.ofIo("Cannot write the task state of " + table.name() + ": " + cause, cause);
  }

  /** A commit names the file, or may do. */
  void keep() {
    kept = true;
  }

  /** Deletes the file after all, since its commit will never be published. */
  void discard() {
    kept = false;
    close();
  }

  private void deletePlaced() throws IOException {
    if (placed != null) {
      placed.locate(table).delete();
      placed = null;
    }
  }

  @Override
  public void close() {
    Interrupts.runCleared(
        () -> {
          try {
            area.clearWork();
            if (!kept) {
              deletePlaced();
            }
          } catch (IOException | TealrunException e) {
            LOG.warn("Cannot delete the state of a failed write to {}", table.name(), e);
          }
        });
  }
}
