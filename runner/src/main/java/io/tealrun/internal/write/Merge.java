package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.Operation;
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
    return !request.options().insertOnly();
  }

  @Override
  boolean mayHaveNoFiles() {
    return true;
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
    request.atQuery(() -> keys(query));
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    var join =
        new MergeJoin(
            transaction.writer(query.definition()),
            request.atQuery(() -> keys(query)),
            query.given());
    transaction
        .session()
        .duckdb()
        .execute(request.atQuery(() -> join.keepSource(query.query(), query.source())));
    return () ->
        join.stage(transaction.readFiles(), query.sortBy(), request.options().insertOnly());
  }

  private List<Field> keys(QuerySchema query) {
    Struct given = query.given();
    query.definition().schema().fields().stream()
        .filter(field -> given.field(field.name()).isEmpty())
        .forEach(Conversion::checkOmittable);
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
