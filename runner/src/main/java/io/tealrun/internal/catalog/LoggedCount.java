package io.tealrun.internal.catalog;

import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.util.Parallel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;

/**
 * Answers {@code SELECT count(*) FROM t} from the table's log, if that counts every file's rows.
 */
record LoggedCount(SessionCatalog catalog, Snapshots snapshots, TableViews views) {
  private static final int REQUESTS = 16;

  /** The statement with its answer in place, or as it is. */
  Statement answer(Statement statement, References references) {
    if (!references.calls().equals(Set.of("count"))
        || references.positions().tables().size() != 1
        || !catalog.names().macros("count").isEmpty()
        || !catalog.names().macros("count_star").isEmpty()) {
      return statement;
    }
    var in = new TokenCursor(statement.tokens());
    if (!in.accept("SELECT", "count", "(") || !(in.accept("*", ")") || in.accept(")"))) {
      return statement;
    }
    Optional<String> alias =
        in.accept("AS") && in.peek().isName() ? Optional.of(in.next().text()) : Optional.empty();
    if (!in.accept("FROM")) {
      return statement;
    }
    List<String> table = in.dottedName();
    if (!in.atEnd() || !(catalog.resolve(table).orElse(null) instanceof LakehouseTable entry)) {
      return statement;
    }
    return rowsOf(entry.name())
        .map(rows -> statement.withText(select(rows, alias)))
        .orElse(statement);
  }

  /** A count without an alias stays one, so that a write refuses it like any such column. */
  private static String select(long rows, Optional<String> alias) {
    return alias
        .map(name -> "SELECT " + rows + "::BIGINT AS " + name)
        .orElse(
            "SELECT * REPLACE (" + rows + "::BIGINT AS \"count_star()\") FROM (SELECT count(*))");
  }

  private Optional<Long> rowsOf(TableName name) {
    Optional<TableScan> scan =
        catalog.isTable(name) ? snapshots.files(name) : Optional.<TableScan>empty();
    if (scan.isEmpty() || scan.get().files().stream().anyMatch(file -> file.liveRows().isEmpty())) {
      return Optional.empty();
    }
    if (!isWhole(scan.get())) {
      return Optional.empty();
    }
    views.dependOnAllRows(scan.get().table());
    return Optional.of(
        scan.get().files().stream().mapToLong(file -> file.liveRows().orElseThrow()).sum());
  }

  /** A table that has lost a file or a deletion vector is left to fail as in any other query. */
  private static boolean isWhole(TableScan scan) {
    DeltaTable table = scan.table();
    IOFunction<DataFile, Boolean> isStored =
        file ->
            file.isStoredIn(table)
                && DeletionVectors.positions(table, file).getLongCardinality()
                    <= file.storedRows().orElseThrow();
    return !table
        .reading(() -> Parallel.map(scan.files(), table.isRemote() ? REQUESTS : 1, isStored))
        .contains(false);
  }
}
