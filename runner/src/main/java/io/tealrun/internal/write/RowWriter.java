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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs tealrun's own SQL over a table's files, and stages the rows that it gives. */
public record RowWriter(
    LakehouseSession session, Staging staging, DeltaTable table, TableDefinition definition) {
  /** Stages the live rows of these files anew. */
  public void copy(List<DataFile> files) {
    stage(sql("FROM " + session.view(scan(files).as(TableScan.Kind.COPY))), List.of());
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

  private TableScan scan(List<DataFile> files) {
    return new TableScan(table.name(), table, definition, files);
  }

  /**
   * The files that hold matching rows, and how many each holds.
   *
   * @param files all of the table's
   * @param matching gives a FROM clause for those rows, given the name of a view of the table
   */
  Map<DataFile, Long> matchesByFile(List<DataFile> files, Function<String, Statement> matching) {
    Statement rows = matching.apply(session.view(scan(files).withPositions()));
    Statement query =
        rows.withText(
            "SELECT %s, count(*) %s GROUP BY 1 ORDER BY 1 ASC"
                .formatted(TableScan.FILE_NUMBER, rows.text()));
    Map<DataFile, Long> counts = new LinkedHashMap<>();
    list(query, row -> Map.entry(files.get(row.getInt(1)), row.getLong(2)))
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }

  <T> List<T> list(Statement query, Session.RowReader<T> reader) {
    return session.followUp(query, text -> session.duckdb().list(text, reader));
  }

  Statement sql(String text) {
    return new Statement("The write to " + table.name(), 1, text);
  }

  /** Fails if the query returns rows, with a message that goes on to count and show them. */
  void refuse(Statement badRows, String problem) {
    Optional<BadRows> found = BadRows.find(session, badRows);
    if (found.isPresent()) {
      throw found.get().failure(problem);
    }
  }
}
