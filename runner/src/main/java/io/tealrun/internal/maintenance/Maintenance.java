package io.tealrun.internal.maintenance;

import io.tealrun.OptimizeResult;
import io.tealrun.RestoreResult;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.Shortcuts;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.result.ImmutableVacuumResult;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConflictException;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.StateErasure;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts, restores and vacuums a connection's tables. */
public record Maintenance(Sessions sessions, Author author) {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

  /** With no column to sort by, it goes by the table's clustering columns. */
  public OptimizeResult optimize(TableName table, List<String> sortBy) {
    run(table, new RepairLog());
    return run(
        table,
        transaction ->
            Compact.fully(
                    SortOrder.of(
                        table.toString(), transaction.base().orElseThrow().definition(), sortBy),
                    author)
                .prepare(transaction));
  }

  /** Throws unless a table of that definition can be sorted by these columns. */
  public static void checkSortable(
      TableName table, TableDefinition definition, List<String> sortBy) {
    SortOrder unused = SortOrder.of(table.toString(), definition, sortBy);
  }

  public RestoreResult restore(TableName table, long version) {
    return restore(table, transaction -> version);
  }

  /** {@code version} tells which, once the table is open. */
  public RestoreResult restore(TableName table, ToLongFunction<Transaction> version) {
    return run(
        table,
        transaction ->
            new Restore(transaction.base().orElseThrow(), version.applyAsLong(transaction), author)
                .prepare());
  }

  /** In a run that publishes at its end, it waits for that. */
  public VacuumResult vacuum(TableName table, VacuumOptions options) {
    Shortcuts.checkVacuumable(table, sessions.lakehouse().table(table));
    Draft draft = sessions.lakehouse().draft().orElse(null);
    if (draft != null) {
      // It refuses a table that is absent, or may not be written.
      run(table, transaction -> new TableOperation.Unchanged<>(table));
      draft.stageUpkeep(author.step(), () -> vacuum(table, options));
      author
          .supervisor()
          .advise(
              draft.isDry() ? "a dry run does not vacuum" : "it vacuums once the run is published");
      return new ImmutableVacuumResult(table.toString(), options.isDryRun(), List.of(), 0);
    } else if (options.erasesHistory()) {
      return erase(table, options);
    }
    return run(
        table,
        transaction ->
            new Vacuum(transaction.base().orElseThrow(), options, author.notes())
                .prepare(transaction.stateReader()));
  }

  private VacuumResult erase(TableName table, VacuumOptions options) {
    run(
        table,
        transaction -> {
          Erasure.check(transaction.base().orElseThrow(), options);
          return Compact.purging(transaction).prepare(transaction);
        });
    // Bad rows that wait in the task state would outlast the erasure, where no DELETE reaches them.
    new QuarantineOutbox(sessions, table, author).deliver();
    run(table, StateErasure::prepare);
    var erasure = new Erasure(author.notes());
    Erasure.Outcome outcome = run(table, erasure);
    return outcome.checked(run(table, transaction -> erasure.end()));
  }

  /** Tries once, and never fails: the write has committed, and the next one will try again. */
  public void compactIfDue(TableName name) {
    Draft draft = sessions.lakehouse().draft().orElse(null);
    if (draft != null) {
      draft.stageUpkeep(author.step(), () -> compactIfDue(name));
      return;
    }
    OptionalInt limit = sessions.compactAfter();
    try {
      if (limit.isPresent()
          && sessions
              .lakehouse()
              .table(name)
              .recent()
              .filter(snapshot -> Compact.isDue(snapshot, limit.getAsInt()))
              .isPresent()) {
        Transaction.runOnce(sessions, name, author, Compact.afterAppend(limit.getAsInt()));
      }
    } catch (ConflictException anotherCompacted) {
      LOG.debug("Another writer compacted {} first", name);
    } catch (RuntimeException e) {
      LOG.warn("The write to {} is committed, but compacting its small files failed", name, e);
    }
  }

  /** The operation gets a table that exists, and that tealrun may commit to. */
  private <R> R run(TableName name, TableOperation<R> operation) {
    return Transaction.run(
        sessions,
        name,
        author,
        transaction -> {
          if (transaction.base().isEmpty()) {
            throw new TableListing(sessions.lakehouse()).noSuchTable(name);
          }
          transaction.table().checkMaintainable(transaction.base().get());
          return operation.prepare(transaction);
        });
  }
}
