package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.files.NoFilesException;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.TableOperation.Prepared;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Writes a query's rows to a table. Each mode is a subclass, which says what becomes of the rows
 * already there. {@link WriteAttempt} takes the steps that all of them share.
 */
public abstract sealed class QueryWrite implements TableOperation<WriteResult>
    permits Append, Overwrite, CreateIfAbsent, Merge, ReplaceWhere {
  final WriteRequest request;

  private List<Column> queryColumns = List.of();

  QueryWrite(WriteRequest request) {
    this.request = request;
  }

  public static QueryWrite of(WriteRequest request) {
    return switch (request.options().mode()) {
      case APPEND -> new Append(request);
      case OVERWRITE -> new Overwrite(request);
      case IGNORE -> new CreateIfAbsent(request);
      case MERGE -> new Merge(request);
      case SCD2 -> new Scd2(request);
      case REPLACE_WHERE -> new ReplaceWhere(request);
      case VIEW -> throw new IllegalArgumentException("A view is stored by a ViewChange.");
    };
  }

  /** Whether the table ends up with the query's schema and nothing but the query's rows. */
  public boolean replacesTable() {
    return false;
  }

  /** Whether it adds the query's rows, whatever the table holds. */
  public boolean onlyAdds() {
    return false;
  }

  /** The columns of its query; none until it has been run or planned. */
  public final List<Column> queryColumns() {
    return queryColumns;
  }

  final void noteQueryColumns(List<Column> columns) {
    queryColumns = columns;
  }

  /** Whether running it twice adds its rows twice. */
  public final boolean repeatsRows() {
    return onlyAdds() && request.batch().isEmpty() && request.newFiles().isEmpty();
  }

  boolean leavesExistingTable() {
    return false;
  }

  /** Whether having no file to read leaves it with nothing to do, rather than failing it. */
  boolean mayHaveNoFiles() {
    return onlyAdds();
  }

  boolean removesRows() {
    return !onlyAdds();
  }

  Operation operation() {
    return Operation.WRITE;
  }

  /** What the history says of it, in the words that Spark uses. */
  abstract Map<String, String> parameters();

  /**
   * The condition on a row of the table by which the write deletes it, whatever the query gives.
   */
  Optional<String> replacedIf(Transaction transaction, QuerySchema query) {
    return Optional.empty();
  }

  /** Throws what is wrong with the mode's own options, without reading a row. */
  void bind(Transaction transaction, QuerySchema query) {}

  /** Runs the user's query. What it returns does the rest, after that statement has ended. */
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    stageQuery(transaction, query);
    return () -> StagedRows.of(query.definition(), transaction.staged());
  }

  final void stageQuery(Transaction transaction, QuerySchema query) {
    String converted = request.atQuery(() -> query.converted(transaction.session().duckdb()));
    transaction.engine().stage(query, converted);
  }

  /** The transaction identifiers that the commit after {@code parent} records. */
  Map<String, Long> batches(
      Optional<TableSnapshot> parent, Transaction transaction, RowOrigin origin) {
    Map<String, Long> records =
        new TreeMap<>(
            request
                .batch()
                .map(batch -> Batches.loading(parent, batch))
                .orElseGet(() -> Batches.unchanged(parent)));
    if (transaction.startsAnew()) {
      records.putAll(Batches.freeingAll(parent.orElseThrow()));
    }
    return records;
  }

  @Override
  public final Prepared<WriteResult> prepare(Transaction transaction) {
    return new WriteAttempt(this, transaction).prepare();
  }

  /**
   * Checks the write without reading a row.
   *
   * @param sessions whose tables have no rows, and may be as earlier tasks will leave them
   * @param leading stands in for running each statement before the query. The request's preparation
   *     does run, so do not plan one that fetches a source
   * @return the table after the write; empty if the write would be skipped
   * @throws NoFilesException if it has no file to tell its columns by
   */
  public final Optional<TableDefinition> plan(
      Sessions sessions, BiConsumer<LakehouseSession, ParsedStatement> leading) {
    Lakehouse lakehouse = sessions.lakehouse();
    DeltaTable table =
        lakehouse.readOnly()
            ? lakehouse.table(request.table())
            : lakehouse.tableToWrite(request.table());
    try (Transaction transaction =
        Transaction.begin(sessions, request.table(), table, request.author())) {
      return new WriteAttempt(this, transaction).plan(leading);
    }
  }

  /** Why a version needs no write, if so. */
  final Optional<String> whyNeedless(TableSnapshot snapshot) {
    if (leavesExistingTable()) {
      return Optional.of("the table exists");
    }
    Optional<String> batch = request.batch();
    OptionalLong loaded =
        batch.isEmpty() || request.author().supervisor().refreshes()
            ? OptionalLong.empty()
            : Batches.of(snapshot).loadedAt(batch.get());
    return loaded.isPresent()
        ? Optional.of("the batch was loaded at version " + loaded.getAsLong())
        : request.alreadyDone().apply(snapshot);
  }
}
