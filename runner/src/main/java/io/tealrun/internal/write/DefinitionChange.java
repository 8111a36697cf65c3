package io.tealrun.internal.write;

import io.tealrun.WriteResult;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.result.ImmutableWriteResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A definition that is to be committed with no change to the rows.
 *
 * @param parameters what the history says of it, in the words that Spark uses
 */
record DefinitionChange(
    TableDefinition definition, Operation operation, Map<String, String> parameters) {
  /** A rival's change of the definition is a conflict, so none is ever undone. */
  TableOperation.Prepared<WriteResult> prepare(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    String table = transaction.table().name();
    if (definition.equals(base.definition())) {
      return new TableOperation.Unchanged<>(
          ImmutableWriteResult.skipped(
              table, base.version(), definition.columns(), "the table is like that already"));
    }
    WriteRules.checkNotIceberg(table, base.definition());
    Map<String, String> all = new HashMap<>(transaction.author().notes());
    all.putAll(parameters);
    var note = new CommitNote(operation, all, Map.of(), /* blindAppend= */ false);
    return new TableOperation.Ready<>(
        parent -> new Change(definition, List.of(), List.of(), note, Batches.unchanged(parent)),
        committed ->
            new ImmutableWriteResult(
                table,
                committed.version(),
                0,
                0,
                definition.columns(),
                Optional.empty(),
                Optional.empty()));
  }
}
