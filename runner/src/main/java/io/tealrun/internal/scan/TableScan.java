package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.List;

/**
 * A read of a table's rows, with each row's file and position on request. {@link TableViews} makes
 * it a view for SQL to read. The statements that use the view supply the {@link ScanFilter}, by
 * which files are skipped.
 *
 * @param label what reports call the table
 * @param hasPositions whether {@link #FILE_NUMBER} and {@link #ROW_POSITION} follow the columns
 */
public record TableScan(
    String label,
    DeltaTable table,
    TableDefinition definition,
    List<DataFile> files,
    Kind kind,
    boolean hasPositions) {
  /** The column with the index of a row's file in {@link #files}. */
  public static final String FILE_NUMBER = "tealrun__file_number";

  /** The column with a row's index in its file, by which a deletion vector would name it. */
  public static final String ROW_POSITION = "tealrun__row_position";

  private static final int FILE_OVERHEAD = 10;

  /** What the files stand for. */
  public enum Kind {
    /** A version of the table. Another writer's commit could change what the scan finds. */
    TABLE,
    /** Chosen files, such as those that a write has staged or is about to replace. */
    FILES,
    /** Chosen files whose every row and column will be read, so that no filter is looked for. */
    COPY
  }

  public static TableScan of(TableSnapshot snapshot) {
    return new TableScan(
        snapshot.table().name() + ", version " + snapshot.version(),
        snapshot.table(),
        snapshot.definition(),
        snapshot.files());
  }

  /** A scan of a table that consists of these files. */
  public TableScan(
      String label, DeltaTable table, TableDefinition definition, List<DataFile> files) {
    this(label, table, definition, files, Kind.TABLE, /* hasPositions= */ false);
  }

  public TableScan as(Kind newKind) {
    return new TableScan(label, table, definition, files, newKind, hasPositions);
  }

  public TableScan withPositions() {
    return new TableScan(label, table, definition, files, kind, /* hasPositions= */ true);
  }

  /** In a scan with positions, the SQL for the value that belongs to the current row's file. */
  public static String byFile(List<Long> values) {
    return SqlLists.of(values, "BIGINT") + "[" + FILE_NUMBER + " + 1]";
  }

  /** The names of the columns that follow the table's own. Each is a BIGINT. */
  List<String> positionColumns() {
    return hasPositions ? List.of(FILE_NUMBER, ROW_POSITION) : List.of();
  }

  /** Roughly what DuckDB holds in memory for each file that it has open, counted in columns. */
  int footerWeight() {
    return FILE_OVERHEAD + (int) definition.schema().leaves().count();
  }
}
