package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.ChangedRows;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectorFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.scan.RowIds;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.write.RowChanges.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Turns {@link RowChanges} into the files of a commit: new rows, deletion vectors or copies of the
 * rows that stay, and change files where the table has a change data feed.
 */
final class RowChangeWriter {
  private static final long TINY_BYTES = 1_000_000;

  private final Transaction transaction;
  private final RowChanges changes;
  private final RowWriter writer;
  private final List<Field> sortBy;
  private final ChangedPositions positions;

  RowChangeWriter(Transaction transaction, RowChanges changes, List<Field> sortBy) {
    this.transaction = transaction;
    this.changes = changes;
    this.writer = changes.writer();
    this.sortBy = sortBy;
    this.positions = changes.positions();
  }

  /** Any rows that the transaction has staged already count as inserted. */
  StagedRows stage() {
    return stage(transaction.staged(), /* writesNewRows= */ true);
  }

  /**
   * For changes that are made from the rows staged so far. Their files serve as they are if each
   * has become one inserted or updated row.
   */
  StagedRows stageFromSource() {
    boolean serve =
        positions.count(Action.KEEP) == 0
            && positions.count(Action.INSERT) + positions.count(Action.UPDATE)
                == StagedRows.rowsIn(transaction.staged());
    if (!serve) {
      transaction.staging().withdraw();
    }
    return stage(List.of(), /* writesNewRows= */ !serve);
  }

  private StagedRows stage(List<DataFile> earlier, boolean writesNewRows) {
    long inserted = positions.count(Action.INSERT);
    long dropped =
        changes.dropped().stream().mapToLong(file -> file.liveRows().orElseThrow()).sum();
    var changed =
        new ChangedRows(
            inserted + StagedRows.rowsIn(earlier),
            positions.count(Action.UPDATE),
            positions.count(Action.DELETE) + dropped);
    Map<DataFile, RoaringBitmap> going = positions.of(Action.UPDATE, Action.DELETE);
    if (writesNewRows && inserted + changed.updated() > 0) {
      stageNewRows(List.copyOf(going.keySet()));
    }
    List<DataFile> result = transaction.staged();
    boolean partly = takeOut(going, /* mayJoinNewRows= */ earlier.isEmpty());
    // Without change files, readers take whole files for inserted or deleted.
    if (writer.definition().hasChangeFeed() && (partly || changed.updated() > 0)) {
      writer.stageChangeFeed(changeFeed(earlier));
    }
    List<DataFile> removed =
        Stream.concat(changes.dropped().stream(), going.keySet().stream()).toList();
    return new StagedRows(
        writer.definition(),
        result,
        removed,
        changed.total() + positions.count(Action.KEEP),
        Optional.of(changed),
        Optional.empty());
  }

  /**
   * An updated row keeps its id, and gets the new commit's version. A row that a MERGE inserts for
   * a match has that match's position too, but must not have its id.
   */
  private void stageNewRows(List<DataFile> touched) {
    RowIds ids = RowIds.of(writer.definition()).orElse(null);
    if (ids == null || touched.isEmpty()) {
      writer.stage(changes.values(Action.INSERT, Action.UPDATE), FileLayout.sortedBy(sortBy));
      return;
    }
    Map<DataFile, Long> numbers = new HashMap<>();
    changes.files().forEach(file -> numbers.put(file, (long) numbers.size()));
    String id = identifier(ids.id().name());
    String oldIds =
        "SELECT %s%s AS %s, %s, %s FROM (%s)"
            .formatted(
                RowChanges.having(Action.UPDATE),
                TableScan.byFile(touched.stream().map(numbers::get).toList()),
                TableScan.FILE_NUMBER,
                TableScan.ROW_POSITION,
                id,
                writer.withRowIds(ids, touched));
    writer.stage(
        "SELECT * EXCLUDE (%1$s, %2$s) FROM %3$s LEFT JOIN (%4$s) USING (%1$s, %2$s) WHERE %5$s"
            .formatted(
                RowChanges.ACTION,
                RowChanges.POSITION,
                changes.rows(),
                oldIds,
                RowChanges.are(Action.INSERT, Action.UPDATE)),
        FileLayout.sortedBy(sortBy).hiding(ids.columns()));
  }

  /** Stages what is left of files that lose these rows, and tells whether any may be left. */
  private boolean takeOut(Map<DataFile, RoaringBitmap> going, boolean mayJoinNewRows) {
    boolean vectors =
        transaction
            .base()
            .filter(base -> DeletionVectorFile.isAllowed(base, writer.definition()))
            .isPresent();
    Map<DataFile, RoaringBitmap> marked = new LinkedHashMap<>();
    List<DataFile> copied = new ArrayList<>();
    going.forEach(
        (file, rows) -> {
          var deleted = RoaringBitmap.or(rows, DeletionVectors.positions(writer.table(), file));
          // A file whose rows the log does not count cannot have a vector.
          long stored = file.storedRows().orElse(0);
          if (vectors && 2 * deleted.getLongCardinality() <= stored) {
            marked.put(file, deleted);
          } else if (deleted.getLongCardinality() != stored) {
            copied.add(DeletionVectors.without(file, deleted));
          }
        });
    if (!marked.isEmpty()) {
      writer.staging().writeVectors(marked);
    }
    if (!copied.isEmpty()) {
      // Otherwise each small change would leave one more file for all later ones to open.
      if (mayJoinNewRows
          && RowIds.of(writer.definition()).isEmpty()
          && DataFile.bytesIn(copied) + DataFile.bytesIn(transaction.staged()) < TINY_BYTES) {
        copied.addAll(transaction.staged());
        transaction.staging().withdraw();
      }
      writer.copy(copied, FileLayout.sortedBy(sortBy).copying(DataFile.bytesIn(copied)));
    }
    return !marked.isEmpty() || !copied.isEmpty();
  }

  private String changeFeed(List<DataFile> inserted) {
    List<String> parts = new ArrayList<>();
    parts.add(typed(changes.values(Action.INSERT), "insert"));
    parts.add(typed(changes.values(Action.UPDATE), "update_postimage"));
    Map.of(
            "insert", inserted,
            "update_preimage", rowsAt(Action.UPDATE).toList(),
            "delete", Stream.concat(changes.dropped().stream(), rowsAt(Action.DELETE)).toList())
        .forEach(
            (type, files) -> {
              if (!files.isEmpty()) {
                parts.add(typed(writer.rowsOf(files), type));
              }
            });
    return String.join(" UNION ALL BY NAME ", parts);
  }

  private Stream<DataFile> rowsAt(Action action) {
    return positions.of(action).entrySet().stream()
        .map(rows -> DeletionVectors.only(rows.getKey(), rows.getValue()));
  }

  private static String typed(String rows, String changeType) {
    return "SELECT *, '%s' AS %s FROM (%s)".formatted(changeType, Change.CHANGE_TYPE.name(), rows);
  }
}
