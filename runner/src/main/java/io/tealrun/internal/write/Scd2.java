package io.tealrun.internal.write;

import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps each key's history, as rows with the times from and to which they were valid. It works out
 * the versions that the query's keys should have, and merges those by key and {@code valid_from}.
 */
final class Scd2 extends Merge {
  Scd2(WriteRequest request) {
    super(request);
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Scd2", "key", Json.print(request.options().key()));
  }

  @Override
  void bind(Transaction transaction, QuerySchema query) {
    versions(new KeyedWrite(request, transaction, query)).events().typed().bind();
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    var write = new KeyedWrite(request, transaction, query);
    Versions versions = versions(write);
    versions.events().typed().keep();
    write.checkFilesHaveSameColumns();
    return () -> merge(transaction, query, versions);
  }

  private Versions versions(KeyedWrite write) {
    List<Field> keys = write.keys();
    return request.atQuery(() -> Versions.of(write, keys));
  }

  private StagedRows merge(Transaction transaction, QuerySchema query, Versions versions) {
    Events events = versions.events();
    EventSql sql = events.sql();
    boolean isSequenced = !sql.sequence().isEmpty();
    long queryRows = isSequenced ? events.readHistory() : events.readStanding();
    var changes = new RowChanges(sql.writer(), transaction.readFiles());
    var refresh = new FullRefresh(request, transaction);
    boolean endsLostKeys =
        events.retractions().isPresent()
            && request.options().sequenceBy().stream().allMatch(query.columns()::feedHas)
            && refresh.givesEveryKey();
    boolean changesState = false;
    if (isSequenced) {
      var history = new EventHistory(versions);
      endsLostKeys = endsLostKeys && history.endMissingKeys(changes.target());
      changesState = history.fill(changes.target());
    } else {
      new SnapshotHistory(versions, endsLostKeys || request.options().deleteMissing())
          .fill(changes.target());
    }
    List<Field> identity = Stream.concat(sql.keys().stream(), Stream.of(versions.from())).toList();
    var join = new MergeJoin(sql.writer(), identity, new Struct(versions.columns()), request);
    join.upsert(changes);
    String names = EventSql.names("", identity);
    join.deleteMatching(
        changes,
        "(SELECT %1$s FROM %2$s EXCEPT SELECT %1$s FROM %3$s)"
            .formatted(names, Versions.OLD, MergeJoin.SOURCE));
    if (refresh.applies()) {
      transaction.advise(
          "it kept the table's history, and ended %s key that the source has lost"
              .formatted(endsLostKeys ? "each" : "no"));
    }
    return join.stage(transaction, changes, query.sortBy(), queryRows).changingState(changesState);
  }
}
