package io.tealrun.internal.maintenance;

import io.tealrun.OptimizeResult;
import io.tealrun.RestoreResult;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConflictException;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts, restores and vacuums a connection's tables. */
public record Maintenance(Sessions sessions, Author author) {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

  public OptimizeResult optimize(String table) {
    run(table, new RepairLog());
    return run(table, Compact.fully());
  }

  public RestoreResult restore(String table, long version) {
    return run(
        table,
        transaction -> new Restore(transaction.base().orElseThrow(), version, author).prepare());
  }

  public VacuumResult vacuum(String table, VacuumOptions options) {
    return run(
        table,
        transaction ->
            new Vacuum(transaction.base().orElseThrow(), options)
                .prepare(transaction.stateReader()));
  }

  /** Tries once, and never fails: the append has committed, and the next one will try again. */
  public void compactIfDue(TableName name) {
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
      LOG.warn("The append to {} is committed, but compacting its small files failed", name, e);
    }
  }

  /** The operation gets a table that exists, and that tealrun may commit to. */
  private <R> R run(String table, TableOperation<R> operation) {
    TableName name = TableName.parse(table, sessions.lakehouse().schema());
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
