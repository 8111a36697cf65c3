package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.ImplicitCasts;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TargetUses;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Secrets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts a query's rows in place of those that match a predicate. */
final class ReplaceWhere extends QueryWrite {
  ReplaceWhere(WriteRequest request) {
    super(request);
  }

  /** The predicate is given as written, because a parameter's value could be a secret. */
  @Override
  Map<String, String> parameters() {
    return Map.of(
        "mode",
        "Overwrite",
        "predicate",
        Json.print(List.of(Secrets.mask(request.options().where().orElseThrow()))));
  }

  @Override
  Optional<String> replacedIf(Transaction transaction, QuerySchema query) {
    return Optional.of(predicate(transaction, query).text());
  }

  @Override
  void bind(Transaction transaction, QuerySchema query) {
    Statement where = predicate(transaction, query);
    transaction
        .session()
        .query(
            where.withText(SparkStrings.QUERY_START + where.text()),
            transaction.session().duckdb()::describe);
  }

  @Override
  Supplier<StagedRows> stage(Transaction transaction, QuerySchema query) {
    Statement where = predicate(transaction, query);
    Supplier<StagedRows> newRows = super.stage(transaction, query);
    return () -> replace(transaction, where, newRows.get(), query.sortBy());
  }

  private Statement predicate(Transaction transaction, QuerySchema query) {
    Statement where = request.where().orElseThrow();
    var parser = new DuckParser(transaction.session().duckdb());
    // DuckDB repeats the whole filter for each column, so NOT around it would not give its
    // opposite.
    if (TargetUses.includeColumnsExpression(
        where.withText(SparkStrings.QUERY_START + where.text()), parser)) {
      throw new QueryException(where.place() + ": where cannot use COLUMNS. Name each column.");
    }
    return SparkStrings.inPredicate(transaction.session(), query.definition().schema(), where);
  }

  private static StagedRows replace(
      Transaction transaction, Statement where, StagedRows newRows, List<Field> sortBy) {
    RowWriter writer = transaction.writer(newRows.definition());
    List<DataFile> result = newRows.result();

    writer.refuse(
        outside(writer, where, result),
        "Cannot write "
            + writer.table().name()
            + ". Every new row must match where, or the next run would not replace it. It fails for ");
    RowChanges changes =
        RowChanges.deleting(
            writer,
            transaction.readFiles(),
            where.text(),
            (columns, view, condition) ->
                where.withText("SELECT %s FROM %s WHERE %s".formatted(columns, view, condition)));
    refuseConflatedText(
        writer,
        where,
        () ->
            Stream.of(
                    result,
                    changes.dropped(),
                    changes.positions().of(RowChanges.Action.DELETE).keySet())
                .flatMap(Collection::stream)
                .toList());
    return new RowChangeWriter(transaction, changes, sortBy)
        .stage()
        .ofQuery(newRows.queryRows(), Optional.empty());
  }

  /** Compared with the number 7, the codes 7 and 007 are one, and both would be replaced. */
  private static void refuseConflatedText(
      RowWriter writer, Statement where, Supplier<List<DataFile>> files) {
    Statement probe =
        where.withText(
            "SELECT " + where.text() + " FROM (" + writer.definition().emptyQuery() + ")");
    Session duckdb = writer.session().duckdb();
    for (List<String> name :
        writer.session().followUp(probe, sql -> ImplicitCasts.textAsNumbers(duckdb, sql))) {
      if (writer.definition().schema().field(name.get(0)).isEmpty()) {
        continue; // It is a subquery's.
      }
      String column = name.stream().map(Quote::identifier).collect(joining("."));
      String conflated =
          "SELECT list(DISTINCT %1$s) AS texts FROM %2$s WHERE %3$s GROUP BY TRY_CAST(%1$s AS DECIMAL(38, 10)) HAVING count(DISTINCT %1$s) > 1 AND any_value(TRY_CAST(%1$s AS DECIMAL(38, 10))) IS NOT NULL"
              .formatted(column, writer.view(files.get()), where.text());
      writer.refuse(
          where.withText(conflated),
          "Cannot write %s. where compares the text %s with a number, which different texts equal. Quote the value, or cast the column if that is meant. That holds for "
              .formatted(writer.table().name(), String.join(".", name)),
          "number");
    }
  }

  /** A row for which the predicate is NULL does not match. */
  private static Statement outside(RowWriter writer, Statement where, List<DataFile> files) {
    return where.withText(
        "FROM "
            + writer.view(files)
            + " WHERE CASE WHEN "
            + where.text()
            + " THEN false ELSE true END");
  }
}
