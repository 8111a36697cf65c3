package io.tealrun.internal.write;

import java.util.Map;
import java.util.function.Supplier;

/** Adds a query's rows to a table. */
final class Append extends QueryWrite {
  Append(WriteRequest request) {
    super(request);
  }

  @Override
  public boolean onlyAdds() {
    return true;
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    transaction.changes().checkTaskNotRenamed();
    Supplier<StagedRows> newRows = super.stage(transaction, query);
    return () ->
        BatchReload.of(request, transaction)
            .map(reload -> reload.replaceWith(newRows.get(), query.sortBy()))
            .orElseGet(newRows);
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Append");
  }
}
