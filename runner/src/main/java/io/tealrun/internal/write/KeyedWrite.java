package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.files.FilesSeen;
import java.util.List;

/** Checks what modes merge and scd2 both need of a query, and finds the columns of their key. */
record KeyedWrite(WriteRequest request, Transaction transaction, QuerySchema query) {

  /** Throws what is wrong with the options, without reading a row. */
  List<Field> keys() {
    return request.atQuery(
        () -> {
          Struct given = query.given();
          if (!request.options().insertOnly()) {
            given.fields().stream()
                .filter(
                    column ->
                        request.options().key().stream().noneMatch(column.name()::equalsIgnoreCase))
                .forEach(ComputedValues::checkUpdatable);
          }
          // Making the SQL refuses a default that cannot be evaluated, before the query runs.
          new ComputedValues(transaction.session().duckdb(), query.definition())
              .inserted("", given);
          checkFeed();
          transaction
              .base()
              .ifPresent(
                  base ->
                      given.fields().stream()
                          .filter(
                              column -> base.definition().schema().field(column.name()).isEmpty())
                          .forEach(transaction.changes()::checkNotRenamed));
          return request.options().key().stream().map(name -> key(given, name)).toList();
        });
  }

  private void checkFeed() {
    QueryColumns columns = query.columns();
    if (request.options().deleteMissing()
        && (transaction.changes().areRead()
            || QueryColumns.callsChanges(request, transaction.session().duckdb()))) {
      throw new QueryException(
          "delete_missing does not go with changes(), as it would delete every row that has not changed. Leave it out, and select the columns of the feed to have deletes applied.");
    } else if (columns.feedHas(QueryColumns.CHANGE_TYPE)
        && !columns.feedHas(QueryColumns.COMMIT_VERSION)
        && (request.deleteWhen().isEmpty() || request.options().sequenceBy().isEmpty())) {
      throw new QueryException(
          "The query has _change_type without _commit_version, so the order of its changes is not known. Select both.");
    }
  }

  /** A sentence for the error of a repeated key, if an update's two rows may be the cause. */
  static String adviceOnChanges(Transaction transaction) {
    return transaction.changes().areRead()
        ? "To apply the updates and deletes of changes(), select _change_type and _commit_version too. "
        : "";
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

  /** Refuses a column of the table that cannot put events in order. */
  static Field sequence(Field column) {
    if (column.type().isNested()
        || column.type() == DeltaType.Primitive.VARIANT
        || column.type() == DeltaType.Primitive.VOID) {
      throw new QueryException(
          "sequence_by needs numbers, times or text, and %s is %s. Use another column."
              .formatted(column.name(), column.type().sql()));
    }
    Collations.checkComparable(column, "sequence_by", "Use another column.");
    return column;
  }

  /**
   * A file that lacks a column leaves it alone, so it must not clear it for arriving with others.
   */
  void checkFilesHaveSameColumns() {
    if (request.newFiles().isEmpty()
        || request.options().insertOnly()
        || transaction.base().isEmpty()) {
      return;
    }
    for (Field column : transaction.base().get().definition().schema().fields()) {
      FilesSeen.Gap gap = transaction.session().filesSeen().gapIn(column.name()).orElse(null);
      if (gap != null && query.given().field(column.name()).isPresent()) {
        throw new TealrunException(
            "%s: %s has the column %s and %s lacks it, so merging them together would set it to NULL. Nothing was loaded. Select only the columns that all the files have, or move some away and merge each kind of file in a run of its own."
                .formatted(request.author().task(), gap.having(), gap.column(), gap.lacking()));
      }
    }
  }
}
