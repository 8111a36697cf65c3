package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.write.RowChanges.Action;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The SQL of mode merge, which matches a query's rows with a table's by a key.
 *
 * @param given the columns that the query gives values for
 */
record MergeJoin(RowWriter writer, List<Field> keys, Struct given, WriteRequest request) {
  /** The table of the rows to update or insert, in the table's types. */
  static final String SOURCE = "tealrun_source";

  private static final String MATCHES = "tealrun_matches";
  private static final String DIFFERS = "tealrun_differs";

  /** In a smaller table, comparing every column at once costs less than another statement. */
  private static final long LARGE_TABLE_BYTES = 20_000_000;

  /**
   * The statement that keeps the query's rows, converted to the table's types, for {@link #stage}.
   */
  String keepSource(String query, DuckType.Struct columns) {
    return "CREATE OR REPLACE TEMP TABLE "
        + SOURCE
        + " AS "
        + Conversion.select(
            duckdb(), query, columns, (Struct) given.declared().mapFields(Field::unmapped));
  }

  /** Merges the query's rows as they are. */
  StagedRows stage(Transaction transaction, List<Field> sortBy) {
    long sourceRows = checkKeys();
    var changes = new RowChanges(writer, transaction.readFiles());
    upsert(changes, sourceRows);
    if (request.options().deleteMissing()) {
      deleteMissing(changes);
    }
    return stage(transaction, changes, sortBy, sourceRows);
  }

  StagedRows stage(
      Transaction transaction, RowChanges changes, List<Field> sortBy, long queryRows) {
    return new RowChangeWriter(transaction, changes, sortBy)
        .stage()
        .ofQuery(queryRows, Optional.of(changes.values(Action.INSERT, Action.UPDATE, Action.KEEP)));
  }

  /** Updates or inserts the rows of {@link #SOURCE}, which has that many. */
  void upsert(RowChanges changes, long sourceRows) {
    if (sourceRows > 0) {
      match(changes);
      changes.add(
          writer.sql(
              "SELECT %s* FROM %s s ANTI JOIN %s t ON %s"
                  .formatted(RowChanges.having(Action.INSERT), SOURCE, MATCHES, sameKey())),
          rows -> computed().inserted(rows, given));
      if (!request.options().insertOnly()) {
        addUpdates(changes);
      }
    }
  }

  /** Deletes the rows whose key {@link #SOURCE} lacks. */
  void deleteMissing(RowChanges changes) {
    delete(changes, changes.target() + " t ANTI JOIN " + SOURCE);
  }

  /** Deletes the rows whose key a relation has. */
  void deleteMatching(RowChanges changes, String relation) {
    if (!duckdb().strings("SELECT 1 FROM " + relation + " LIMIT 1").isEmpty()) {
      delete(
          changes,
          KeyRange.of(duckdb(), changes.target(), relation, keys) + " t SEMI JOIN " + relation);
    }
  }

  private void delete(RowChanges changes, String join) {
    changes.add(
        writer.sql(
            "SELECT %s%s FROM %s s ON %s"
                .formatted(
                    RowChanges.having(Action.DELETE), RowChanges.POSITION, join, sameKey())));
  }

  /**
   * Notes the rows that match, and whether each would change. One column that differs is enough to
   * tell, so text and nested columns are read only if some rows are still in doubt.
   */
  private void match(RowChanges changes) {

    String join =
        " FROM %s t JOIN %s s ON %s"
            .formatted(KeyRange.of(duckdb(), changes.target(), SOURCE, keys), SOURCE, sameKey());
    List<Field> compared =
        request.options().insertOnly()
            ? List.of()
            : ofQuery(changes, true).filter(this::mayDiffer).toList();
    List<Field> first =
        DataFile.bytesIn(changes.files()) < LARGE_TABLE_BYTES
            ? compared
            : compared.stream().filter(MergeJoin::isCheapToRead).toList();
    String omitted =
        request.options().insertOnly()
            ? ""
            : ofQuery(changes, false)
                .map(column -> ", t." + identifier(column.name()))
                .collect(joining());
    run(
        "CREATE TEMP TABLE " + MATCHES + " AS ",
        "SELECT %s, %s, %s AS %s%s%s"
            .formatted(
                RowChanges.POSITION,
                each(key -> "t." + key, ", "),
                differences(first),
                DIFFERS,
                omitted,
                join),
        "");
    List<Field> rest = compared.stream().filter(column -> !first.contains(column)).toList();
    if (!rest.isEmpty()
        && !duckdb()
            .strings("SELECT 1 FROM %s WHERE NOT %s LIMIT 1".formatted(MATCHES, DIFFERS))
            .isEmpty()) {
      run(
          "UPDATE %s SET %s = true WHERE NOT %2$s AND (%s) IN ("
              .formatted(MATCHES, DIFFERS, RowChanges.POSITION),
          "SELECT " + RowChanges.POSITION + join + " WHERE " + differences(rest),
          ")");
    }
  }

  /** Equal keys are the same, unless they hold 0.0 and -0.0. */
  private boolean mayDiffer(Field column) {
    return keys.stream().noneMatch(key -> key.name().equals(column.name()))
        || column
            .type()
            .leaves()
            .anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE);
  }

  private static boolean isCheapToRead(Field column) {
    return !column.type().isNested()
        && column.type() != Primitive.STRING
        && column.type() != Primitive.BINARY;
  }

  /** A column that the query leaves out keeps its value. Checks also see the rows left alone. */
  private void addUpdates(RowChanges changes) {
    changes.add(
        writer.sql(
            "SELECT CASE WHEN %s THEN %s ELSE %s END AS %s, %s, s.*%s FROM %s t JOIN %s s ON %s%s"
                .formatted(
                    DIFFERS,
                    Action.UPDATE.sql(),
                    Action.KEEP.sql(),
                    RowChanges.ACTION,
                    RowChanges.POSITION,
                    ofQuery(changes, false)
                        .map(column -> ", t." + identifier(column.name()))
                        .collect(joining()),
                    MATCHES,
                    SOURCE,
                    sameKey(),
                    request.options().checks().isEmpty() ? " WHERE " + DIFFERS : "")),
        rows -> computed().updated(rows, given));
  }

  /** The stored columns that the query gives, or those that it does not. */
  private Stream<Field> ofQuery(RowChanges changes, boolean isGiven) {
    return changes.columns().fields().stream()
        .filter(column -> given.field(column.name()).isPresent() == isGiven);
  }

  private static String differences(List<Field> columns) {
    return Differences.in(
        columns,
        column -> "CAST(t." + identifier(column.name()) + " AS " + column.type().sql() + ")",
        column -> "s." + identifier(column.name()));
  }

  private void run(String before, String query, String after) {
    writer.session().followUp(writer.sql(query), sql -> duckdb().keep(before + sql + after));
  }

  /** Refuses keys that are NULL or repeated, and gives the number of rows. */
  private long checkKeys() {
    String columns = each(key -> key, ", ");
    String isNull = each(key -> key + " IS NULL", " OR ");
    String grouped =
        "SELECT %1$s, count(*) AS tealrun_times FROM %2$s GROUP BY %1$s".formatted(columns, SOURCE);
    long rows =
        duckdb()
            .list(
                "SELECT CASE WHEN bool_or(tealrun_times > 1 OR %s) THEN -1 ELSE coalesce(sum(tealrun_times), 0) END::BIGINT FROM (%s)"
                    .formatted(isNull, grouped),
                row -> row.getLong(1))
            .get(0);
    if (rows >= 0) {
      return rows;
    }
    String names = keys.stream().map(Field::name).collect(joining(", "));
    refuse("FROM " + SOURCE + " WHERE " + isNull, "The key (" + names + ") is NULL in ");
    refuse(
        "SELECT %s, tealrun_times AS times FROM (%s) WHERE tealrun_times > 1"
            .formatted(columns, grouped),
        "The query returns a key ("
            + names
            + ") more than once, so it is not clear which row should win. "
            + (request.newFiles().isPresent()
                ? "To let the last file win, write SELECT * EXCLUDE (filename) FROM read_csv($new_files, filename = true) QUALIFY rank() OVER (PARTITION BY %s ORDER BY filename DESC) = 1. "
                    .formatted(columns)
                : "")
            + "The repeated keys make ");
    throw new IllegalStateException("A bad key was counted, but not found.");
  }

  private void refuse(String badRows, String problem) {
    writer.refuse(
        writer.sql(badRows), "Cannot merge into " + writer.table().name() + ". " + problem);
  }

  private ComputedValues computed() {
    return new ComputedValues(duckdb(), writer.definition());
  }

  private Session duckdb() {
    return writer.session().duckdb();
  }

  private String sameKey() {
    return each(key -> "t." + key + " = s." + key, " AND ");
  }

  private String each(UnaryOperator<String> sql, String separator) {
    return keys.stream().map(key -> sql.apply(identifier(key.name()))).collect(joining(separator));
  }
}
