package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.FilesSeen;
import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Updates the rows that have the same key as one of a query's, and inserts the rest. */
final class Merge extends QueryWrite {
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
    request.atQuery(() -> keys(transaction.session().duckdb(), query));
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    var join =
        new MergeJoin(
            transaction.writer(query.definition()),
            request.atQuery(() -> keys(transaction.session().duckdb(), query)),
            query.given(),
            request);
    transaction
        .session()
        .duckdb()
        .execute(request.atQuery(() -> join.keepSource(query.query(), query.source())));
    if (request.newFiles().isPresent() && !request.options().insertOnly()) {
      transaction
          .base()
          .ifPresent(
              base ->
                  checkSameColumns(
                      transaction.session().filesSeen(),
                      base.definition().schema(),
                      query.given()));
    }
    return () -> join.stage(transaction, query.sortBy());
  }

  /**
   * A file that lacks a column leaves it alone, so it must not clear it for arriving with others.
   */
  private void checkSameColumns(FilesSeen files, Struct table, Struct given) {
    for (Field column : table.fields()) {
      FilesSeen.Gap gap = files.gapIn(column.name()).orElse(null);
      if (gap != null && given.field(column.name()).isPresent()) {
        throw new TealrunException(
            "%s: %s has the column %s and %s lacks it, so merging them together would set it to NULL. Nothing was loaded. Select only the columns that all the files have, or move some away and merge each kind of file in a run of its own."
                .formatted(request.author().task(), gap.having(), gap.column(), gap.lacking()));
      }
    }
  }

  private List<Field> keys(Session session, QuerySchema query) {
    Struct given = query.given();
    if (!request.options().insertOnly()) {
      given.fields().stream()
          .filter(
              column -> request.options().key().stream().noneMatch(column.name()::equalsIgnoreCase))
          .forEach(ComputedValues::checkUpdatable);
    }
    // Making the SQL refuses a default that cannot be evaluated, before the query runs.
    new ComputedValues(session, query.definition()).inserted("", given);
    return request.options().key().stream().map(name -> key(given, name)).toList();
  }

  /** The column that the key names, if rows can be matched by it. */
  private static Field key(Struct given, String name) {
    Field key = TargetDefinition.column(given, "key", name);
    if (key.type().leaves().anyMatch(DeltaType.Primitive.VOID::equals)) {
      throw new QueryException(
          "key names " + key.name() + ", which is void or has a void field. Use another key.");
    }
    Collations.checkComparable(key, "key", "Use another key, or merge with Spark.");
    return key;
  }
}
