package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.util.Json;
import java.util.Map;
import java.util.function.Supplier;

/** Updates the rows that have the same key as one of a query's, and inserts the rest. */
sealed class Merge extends QueryWrite permits Scd2 {
  Merge(WriteRequest request) {
    super(request);
  }

  @Override
  boolean removesRows() {
    return !request.options().insertOnly() || request.options().deleteMissing();
  }

  @Override
  boolean mayHaveNoFiles() {
    return !request.options().deleteMissing();
  }

  @Override
  Operation operation() {
    return Operation.MERGE;
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Merge", "key", Json.print(request.options().key()));
  }

  @Override
  void bind(Transaction transaction, QuerySchema query) {
    events(new KeyedWrite(request, transaction, query)).typed().bind();
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    var write = new KeyedWrite(request, transaction, query);
    Events events = events(write);
    var join =
        new MergeJoin(
            transaction.writer(query.definition()), events.sql().keys(), query.given(), request);
    boolean isPlain =
        request.options().sequenceBy().isEmpty()
            && request.deleteWhen().isEmpty()
            && query.columns().feed().isEmpty();
    if (isPlain && join.canStageSource()) {
      stageQuery(transaction, query);
      write.checkFilesHaveSameColumns();
      return () -> join.stageFromSource(transaction, query.sortBy());
    } else if (isPlain) {
      transaction
          .session()
          .duckdb()
          .execute(
              request.atQuery(
                  () ->
                      join.keepSource(
                          query.columns().storedOf(query.query()), query.columns().stored())));
    } else {
      events.typed().keep();
    }
    write.checkFilesHaveSameColumns();
    return isPlain
        ? () -> join.stage(transaction, query.sortBy())
        : () -> new EventMerge(events, join).stage();
  }

  private Events events(KeyedWrite write) {
    return new Events(
        write,
        write.keys(),
        request.atQuery(
            () ->
                request.options().sequenceBy().stream()
                    .map(name -> sequence(write.query(), name))
                    .toList()));
  }

  private static Field sequence(QuerySchema query, String name) {
    if (query.columns().feedHas(name)) {
      throw new QueryException(
          "sequence_by names %s, which a merge does not store. Leave it out, as changes are applied in the order of their versions, or select it under another name too."
              .formatted(name));
    }
    return KeyedWrite.sequence(TargetDefinition.column(query.given(), "sequence_by", name));
  }
}
