package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.RowIds;
import io.tealrun.internal.scan.TableScan;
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
  static final String SOURCE = "tealrun__source";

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

  /**
   * Whether the query's rows are stored as they are if each is inserted or updates a row. They can
   * then be staged at once, in place of a copy in {@link #SOURCE}.
   */
  boolean canStageSource() {
    TableDefinition definition = writer.definition();
    return !request.options().insertOnly()
        && !request.options().deleteMissing()
        && !writer.table().isRemote()
        && given.fields().size() == definition.schema().fields().size()
        && !ComputedValues.areIn(definition)
        && RowIds.of(definition).isEmpty();
  }

  /** Merges the query's rows, which have been staged. */
  StagedRows stageFromSource(Transaction transaction, List<Field> sortBy) {
    writer.session().defineView(SOURCE, writer.scan(transaction.staged()).as(TableScan.Kind.FILES));
    Keys source = checkKeys(transaction);
    var changes = new RowChanges(writer, transaction.readFiles());
    upsert(changes, source, /* withUnchanged= */ true);
    return new RowChangeWriter(transaction, changes, sortBy)
        .stageFromSource()
        .ofQuery(source.rows(), checked(changes));
  }

  /** Merges the rows of {@link #keepSource}. */
  StagedRows stage(Transaction transaction, List<Field> sortBy) {
    Keys source = checkKeys(transaction);
    var changes = new RowChanges(writer, transaction.readFiles());
    upsert(changes, source, hasChecks());
    if (request.options().deleteMissing()) {
      deleteMissing(changes);
    }
    return stage(transaction, changes, sortBy, source.rows());
  }

  StagedRows stage(
      Transaction transaction, RowChanges changes, List<Field> sortBy, long queryRows) {
    return new RowChangeWriter(transaction, changes, sortBy)
        .stage()
        .ofQuery(queryRows, checked(changes));
  }

  /** Checks also see the rows left alone. */
  private static Optional<String> checked(RowChanges changes) {
    return Optional.of(changes.values(Action.INSERT, Action.UPDATE, Action.KEEP));
  }

  /** Updates or inserts the rows of {@link #SOURCE}. */
  void upsert(RowChanges changes) {
    upsert(changes, survey("count(*)", SOURCE), hasChecks());
  }

  private boolean hasChecks() {
    return !request.options().checks().isEmpty();
  }

  private void upsert(RowChanges changes, Keys source, boolean withUnchanged) {
    if (source.rows() == 0) {
      return;
    }
    boolean updates = !request.options().insertOnly();
    List<Field> carried = updates ? ofQuery(changes, false).toList() : List.of();
    List<Field> compared =
        updates ? ofQuery(changes, true).filter(this::mayDiffer).toList() : List.of();
    MergeMatches.Found matches =
        new MergeMatches(changes, keys, compared, carried).find(source.range(), source.rows());

    String rows = outcomes(matches, values(changes, carried), withUnchanged);
    if (ComputedValues.areIn(writer.definition())) {
      changes.add(
          writer.sql("FROM (%s) WHERE %s".formatted(rows, RowChanges.are(Action.INSERT))),
          sql -> computed().completed(sql, given));
      changes.add(
          writer.sql("FROM (%s) WHERE NOT %s".formatted(rows, RowChanges.are(Action.INSERT))),
          sql -> computed().updated(sql, given));
    } else {
      changes.include(
          rows,
          matches.sourceRows().isPresent()
              ? positions(source.rows() - matches.sourceRows().getAsLong(), withUnchanged)
              : outcomes(matches, List.of(), withUnchanged));
    }
  }

  /** Deletes the rows whose key {@link #SOURCE} lacks. */
  void deleteMissing(RowChanges changes) {
    delete(changes, changes.target() + " t ANTI JOIN " + SOURCE);
  }

  /** Deletes the rows whose key a relation has. */
  void deleteMatching(RowChanges changes, String relation) {
    if (duckdb().hasRows("SELECT 1 FROM " + relation)) {
      delete(
          changes,
          KeyRange.of(duckdb(), relation, keys).rowsOf(changes) + " t SEMI JOIN " + relation);
    }
  }

  private void delete(RowChanges changes, String join) {
    changes.addDeletes(
        writer.sql(
            "SELECT %s%s FROM %s s ON %s"
                .formatted(
                    RowChanges.having(Action.DELETE), RowChanges.POSITION, join, sameKey(keys))));
  }

  /** Equal keys are the same, unless they hold 0.0 and -0.0. */
  private boolean mayDiffer(Field column) {
    return keys.stream().noneMatch(key -> key.name().equals(column.name()))
        || column
            .type()
            .leaves()
            .anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE);
  }

  /** A column that the query leaves out keeps its value. */
  private List<String> values(RowChanges changes, List<Field> carried) {
    return changes.columns().fields().stream()
        .map(
            column -> {
              String name = identifier(column.name());
              String value =
                  given.field(column.name()).isPresent()
                      ? "s." + name
                      : carried.contains(column) ? "t." + name : "NULL";
              return "CAST(%s AS %s) AS %s".formatted(value, column.type().sql(), name);
            })
        .toList();
  }

  /** What becomes of the source's rows: an action, a position and these values for each. */
  private String outcomes(MergeMatches.Found matches, List<String> values, boolean withUnchanged) {
    String isNew = "t." + TableScan.ROW_POSITION + " IS NULL";
    String wanted = withUnchanged ? "true" : isNew + " OR " + matches.differs();
    return "SELECT CASE WHEN %s THEN %s WHEN %s THEN %s ELSE %s END AS %s, %s FROM %s s LEFT JOIN %s t ON %s WHERE %s"
        .formatted(
            isNew,
            Action.INSERT.sql(),
            matches.differs(),
            Action.UPDATE.sql(),
            Action.KEEP.sql(),
            RowChanges.ACTION,
            Stream.concat(Stream.of(RowChanges.POSITION), values.stream()).collect(joining(", ")),
            SOURCE,
            matches.relation(),
            sameKey(keys),
            request.options().insertOnly() ? isNew : wanted);
  }

  /** The actions and positions of the {@link #outcomes}, which need no join. */
  private String positions(long inserted, boolean withUnchanged) {
    String wanted = withUnchanged ? "true" : MergeMatches.DIFFERS;
    return "SELECT if(%s, %s, %s) AS %s, %s FROM %s WHERE %s UNION ALL SELECT %s, NULL, NULL FROM range(%s)"
        .formatted(
            MergeMatches.DIFFERS,
            Action.UPDATE.sql(),
            Action.KEEP.sql(),
            RowChanges.ACTION,
            RowChanges.POSITION,
            MergeMatches.TABLE,
            request.options().insertOnly() ? "false" : wanted,
            Action.INSERT.sql(),
            inserted);
  }

  /** The stored columns that the query gives, or those that it does not. */
  private Stream<Field> ofQuery(RowChanges changes, boolean isGiven) {
    return changes.columns().fields().stream()
        .filter(column -> given.field(column.name()).isPresent() == isGiven);
  }

  /** The number of rows in {@link #SOURCE}, and the bounds of their keys. */
  private record Keys(long rows, KeyRange range) {}

  private Keys survey(String count, String relation) {
    var bounds = KeyRange.Bounds.of(keys);
    return duckdb()
        .list(
            bounds.select(List.of(count), relation),
            row -> new Keys(row.getLong(1), bounds.read(row, 2)))
        .get(0);
  }

  /** Refuses keys that are NULL or repeated. */
  private Keys checkKeys(Transaction transaction) {
    String columns = each(key -> key, ", ");
    String isNull = each(key -> key + " IS NULL", " OR ");
    String grouped =
        "SELECT %1$s, count(*) AS tealrun__times FROM %2$s GROUP BY %1$s"
            .formatted(columns, SOURCE);
    Keys found =
        survey(
            "CASE WHEN bool_or(tealrun__times > 1 OR %s) THEN -1 ELSE count(*) END"
                .formatted(isNull),
            "(" + grouped + ")");
    if (found.rows() >= 0) {
      return found;
    }
    String names = keys.stream().map(Field::name).collect(joining(", "));
    refuse("FROM " + SOURCE + " WHERE " + isNull, "The key (" + names + ") is NULL in ", "row");
    refuse(
        "SELECT %s, tealrun__times AS times FROM (%s) WHERE tealrun__times > 1"
            .formatted(columns, grouped),
        "The query returns a key ("
            + names
            + ") more than once, so it is not clear which row should win. "
            + KeyedWrite.adviceOnChanges(transaction)
            + (request.newFiles().isPresent()
                ? "To let the last file win, write SELECT * EXCLUDE (filename) FROM read_csv($new_files, filename = true) QUALIFY rank() OVER (PARTITION BY %s ORDER BY filename DESC) = 1. "
                    .formatted(columns)
                : "")
            + "It repeats ",
        "key");
    throw new IllegalStateException("A bad key was counted, but not found.");
  }

  private void refuse(String badRows, String problem, String noun) {
    writer.refuse(
        writer.sql(badRows), "Cannot merge into " + writer.table().name() + ". " + problem, noun);
  }

  private ComputedValues computed() {
    return new ComputedValues(duckdb(), writer.definition());
  }

  private Session duckdb() {
    return writer.session().duckdb();
  }

  /** The condition on which the rows {@code t} and {@code s} match. */
  static String sameKey(List<Field> keys) {
    return keys.stream()
        .map(key -> "t.%1$s = s.%1$s".formatted(identifier(key.name())))
        .collect(joining(" AND "));
  }

  private String each(UnaryOperator<String> sql, String separator) {
    return keys.stream().map(key -> sql.apply(identifier(key.name()))).collect(joining(separator));
  }
}
