package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.RowIds;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs tealrun's own SQL over a table's files, and stages the rows that it gives. */
public record RowWriter(
    LakehouseSession session, Staging staging, DeltaTable table, TableDefinition definition) {

  /** Stages the live rows of these files anew, with their ids if the table tracks rows. */
  public void copy(List<DataFile> files, List<Field> sortBy) {
    copy(files, FileLayout.sortedBy(sortBy));
  }

  void copy(List<DataFile> files, FileLayout layout) {
    RowIds ids = RowIds.of(definition).orElse(null);
    if (ids == null) {
      // The files' columns are known to be the table's.
      write(
          rowsOf(files),
          unused -> definition.columns(),
          layout.hidden(),
          physical -> staging.write(physical, definition, layout));
    } else {
      stage(
          "SELECT * EXCLUDE (%s) FROM (%s)".formatted(RowChanges.POSITION, withRowIds(ids, files)),
          layout.hiding(ids.columns()));
    }
  }

  /** A query of all the live rows of these files. */
  String rowsOf(List<DataFile> files) {
    return "FROM " + session.view(scan(files).as(TableScan.Kind.COPY));
  }

  /** As {@link #rowsOf}, with each row's id, commit version and position. */
  String withRowIds(RowIds ids, List<DataFile> files) {
    var scan = new TableScan(table.name(), table, definition.withHidden(ids.columns()), files);
    return ids.filledIn(session.view(scan.as(TableScan.Kind.COPY).withPositions()), files);
  }

  /**
   * Stages a query whose columns are the table's and some hidden ones, by name. Its strings are
   * taken as they are, so that one stored too long does not hold up a change to other rows.
   */
  void stage(String query, FileLayout layout) {
    write(
        query,
        session.duckdb()::describe,
        layout.hidden(),
        physical -> staging.write(physical, definition, layout));
  }

  /** Stages a query of the table's columns and {@code _change_type} as change files. */
  void stageChangeFeed(String query) {
    write(
        query,
        session.duckdb()::describe,
        List.of(Change.CHANGE_TYPE),
        physical -> staging.writeChangeFeed(physical, definition));
  }

  private void write(
      String query,
      Function<String, List<Column>> describe,
      List<Field> hidden,
      Consumer<String> write) {
    Session duckdb = session.duckdb();
    session.followUp(
        sql(query),
        text -> {
          DuckType.Struct columns = DuckType.of(describe.apply(text));
          write.accept(
              Conversion.select(duckdb, text, columns, definition.withHidden(hidden).schema()));
          return text;
        });
  }

  /** The name of a view of these files. */
  String view(List<DataFile> files) {
    return session.view(scan(files).as(TableScan.Kind.FILES));
  }

  TableScan scan(List<DataFile> files) {
    return new TableScan(table.name(), table, definition, files);
  }

  Statement sql(String text) {
    return new Statement("The write to " + table.name(), 1, text);
  }

  /** Fails if the query returns rows, with a message that goes on to count and show them. */
  void refuse(Statement badRows, String problem) {
    refuse(badRows, problem, "row");
  }

  /** The same, for rows of which each stands for a key or the like. */
  void refuse(Statement badRows, String problem, String noun) {
    Optional<BadRows> found = BadRows.find(session, badRows);
    if (found.isPresent()) {
      throw found.get().countedAs(noun).failure(problem);
    }
  }
}
