package io.tealrun.internal.write;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Runs tealrun's own SQL over a table's files, and stages the rows that it gives. */
public record RowWriter(
    LakehouseSession session, Staging staging, DeltaTable table, TableDefinition definition) {
  /** Stages the live rows of these files anew. */
  public void copy(List<DataFile> files, List<Field> sortBy) {
    stage(sql("FROM " + session.view(scan(files).as(TableScan.Kind.COPY))), sortBy);
  }

  /** Stages a query whose columns are the table's physical ones. */
  void stageConverted(String query, List<Field> sortBy) {
    staging.write(query, definition, sortBy);
  }

  /**
   * Stages a query whose columns are the table's, by name. Its strings are taken as they are, so
   * that one stored too long does not hold up a change to other rows.
   */
  void stage(Statement query, List<Field> sortBy) {
    session.followUp(
        query,
        text -> {
          Session duckdb = session.duckdb();
          staging.write(
              Conversion.select(
                  duckdb, text, DuckType.of(duckdb.describe(text)), definition.schema()),
              definition,
              sortBy);
          return text;
        });
  }

  /** The name of a view of these files. */
  String view(List<DataFile> files) {
    return session.view(scan(files).as(TableScan.Kind.FILES));
  }

  /** The name of a view of the whole table, given its files, with each row's position. */
  String numberedView(List<DataFile> files) {
    return session.view(scan(files).withPositions());
  }

  private TableScan scan(List<DataFile> files) {
    return new TableScan(table.name(), table, definition, files);
  }

  <T> List<T> list(Statement query, Session.RowReader<T> reader) {
    return session.followUp(query, text -> session.duckdb().list(text, reader));
  }

  Statement sql(String text) {
    return new Statement("The write to " + table.name(), 1, text);
  }

  /**
   * How many rows a query returns, and a few of them drawn as a table; empty if it returns none.
   */
  Optional<BadRows> badRows(Statement query) {
    return BadRows.find(session, query);
  }
}
