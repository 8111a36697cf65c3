package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.HistoryEntry;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.HistoryRequest;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Answers {@code DESCRIBE HISTORY} from a table's commits, without opening the table. */
final class DescribeHistory {
  private static final String COLUMNS =
"""
[{"version": "BIGINT", "timestamp": "TIMESTAMPTZ", "operation": "VARCHAR", "mode": "VARCHAR", \
"rows_inserted": "BIGINT", "rows_updated": "BIGINT", "rows_deleted": "BIGINT", \
"task": "VARCHAR", "run": "VARCHAR"}]""";

  private DescribeHistory() {}

  /** The statement with a plain query in place of each. */
  static Statement answer(Statement statement, Lakehouse lakehouse, Catalog catalog) {
    var edits = new Edits(statement);
    for (HistoryRequest request : HistoryRequest.in(statement)) {
      List<HistoryEntry> entries;
      try {
        entries = entries(request, lakehouse, catalog);
      } catch (TealrunException e) {
        throw e.withMessage(statement.place(request.start()) + ": " + e.getMessage(), e);
      }
      // One constant, since the parser is slow on a long list of them.
      String rows = Json.print(entries.stream().map(DescribeHistory::row).toList());
      edits.replace(
          request.start(),
          request.end(),
          "FROM (SELECT unnest(from_json(%s, %s), recursive := true)) ORDER BY version DESC"
              .formatted(Quote.string(rows), Quote.string(COLUMNS)));
    }
    return edits.apply();
  }

  private static List<HistoryEntry> entries(
      HistoryRequest request, Lakehouse lakehouse, Catalog catalog) {
    Predicate<TableName> exists =
        name ->
            catalog.foreseen(name).isPresent()
                || (lakehouse.exists() && lakehouse.table(name).exists());
    if (!(catalog.resolve(request.table(), exists).orElse(null)
        instanceof CatalogEntry.LakehouseTable table)) {
      throw new QueryException(
          "DESCRIBE HISTORY needs a lakehouse table, and "
              + String.join(".", request.table())
              + " is not one.");
    } else if (!exists.test(table.name())) {
      throw new TableListing(lakehouse).noSuchTable(table.name());
    }
    return catalog.isPlan()
        ? List.of()
        : History.of(lakehouse.table(table.name()), request.limit());
  }

  /** What a commit did not record is left out, and so NULL. */
  private static ObjectNode row(HistoryEntry entry) {
    ObjectNode row =
        Json.object()
            .put("version", entry.version())
            .put("timestamp", entry.time().toString())
            .put("operation", entry.operation().orElse(null))
            .put("mode", entry.mode().orElse(null))
            .put("task", entry.task().orElse(null))
            .put("run", entry.run().orElse(null));
    entry.rows().ifPresent(rows -> row.put("rows_inserted", rows));
    if (entry.mode().equals(Optional.of("Append"))) {
      row.put("rows_updated", 0).put("rows_deleted", 0);
    }
    entry
        .changedRows()
        .ifPresent(
            rows ->
                row.put("rows_inserted", rows.inserted())
                    .put("rows_updated", rows.updated())
                    .put("rows_deleted", rows.deleted()));
    return row;
  }
}
