package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a query's rows as events: in the table's types, each marked as a delete or not, with a key
 * and a sequence that no other has.
 *
 * <p>Of the rows of {@code changes}, a delete or pre-image is a retraction: the source no longer
 * has that row. With {@code delete_when} the source is a log, and retractions are left out.
 */
final class Events {
  /** Has the stored columns, the sequence, {@link #DELETED} and {@link #VERSION}. */
  static final String TABLE = "tealrun__events";

  static final String DELETED = "tealrun__deleted";
  static final String VERSION = "tealrun__version";
  private static final String RETRACTS = TypedEvents.RETRACTS;

  private static final String TYPED = TypedEvents.TABLE;
  private static final String RETRACTIONS = "tealrun__retractions";

  private final KeyedWrite write;
  private final WriteRequest request;
  private final QueryColumns columns;
  private final EventSql sql;
  private final TypedEvents typed;

  Events(KeyedWrite write, List<Field> keys, List<Field> sequence) {
    this.write = write;
    this.request = write.request();
    this.columns = write.query().columns();
    this.sql = new EventSql(write.transaction().writer(write.query().definition()), keys, sequence);
    this.typed = new TypedEvents(write, sql);
  }

  TypedEvents typed() {
    return typed;
  }

  KeyedWrite write() {
    return write;
  }

  EventSql sql() {
    return sql;
  }

  /** The columns that the query gives values for, under the names that SQL knows them by. */
  List<Field> given() {
    return VoidColumns.omit((Struct) write.query().given().mapFields(Field::unmapped)).fields();
  }

  /**
   * Fills {@link #TABLE} with each event once, except for those that a retraction takes back: a
   * key's events of earlier versions, up to the retracted row's sequence.
   *
   * @return how many rows the query gave
   */
  long readStanding() {
    long rows = read();
    if (retractions().isPresent()) {
      write.transaction().changes().noteMirrors();
    }
    String all = "(FROM %s WHERE NOT %s)".formatted(TYPED, RETRACTS);
    String standing =
        retractions()
            .map(
                retractions ->
                    "(FROM %s e ANTI JOIN %s r ON %s AND r.%s > e.%4$s AND NOT (%s))"
                        .formatted(
                            all,
                            retractions,
                            sql.sameKey("e", "r"),
                            VERSION,
                            sql.isLater("e", "r")))
            .orElse(all);
    checkNotNull(standing);
    if (!sql.sequence().isEmpty()) {
      keepDistinct(standing, sql.identity());
      return rows;
    } else if (request.deleteWhen().isPresent()) {
      keepDistinct(
          standing,
          Stream.concat(sql.keys().stream(), Stream.of(Field.of(VERSION, Primitive.LONG)))
              .toList());
      return rows;
    }
    // Retracted repeats count too, since the delete of one would take the other with it.
    sql.refuse(
        "SELECT %1$s, count(*) AS times FROM %2$s GROUP BY %1$s, %3$s HAVING count(*) > 1"
            .formatted(sql.key(), all, VERSION),
        "The query returns a key (%s) more than once, so it is not clear which row should win. %sOrder the rows with sequence_by%s. It repeats "
            .formatted(
                String.join(", ", request.options().key()),
                columns.feed().isEmpty() ? KeyedWrite.adviceOnChanges(write.transaction()) : "",
                columns.feed().isEmpty() ? "" : ", or mend the source and run with --full-refresh"),
        "key");
    if (retractions().isPresent()) {
      // In a view, its comparisons would slow every later statement: see ComparisonFault.
      sql.keep(TABLE, "FROM " + standing);
      sql.duckdb().execute("DROP TABLE " + TYPED);
    } else {
      sql.duckdb().execute("CREATE TEMP VIEW " + TABLE + " AS FROM " + standing);
    }
    return rows;
  }

  /** Adds to {@link #TABLE} the newest rows that the sources still have for a relation's keys. */
  void addFromSources(String keys) {
    String columns =
        "%s, %s, %s, %s".formatted(EventSql.names("", given()), DELETED, RETRACTS, VERSION);
    sql.keep(
        TYPED,
        "SELECT %1$s FROM %2$s UNION ALL SELECT %1$s FROM %3$s s ANTI JOIN %2$s e ON %4$s"
            .formatted(
                columns,
                TABLE,
                new SourceLookup(write, sql, typed).newestOf(keys),
                sql.sameEvent("s", "e")));
    checkNotNull(TYPED);
    keepDistinct(TYPED, sql.identity());
  }

  /**
   * As {@link #readStanding}, but a retraction takes nothing back. It is a delete, unless it is
   * half of an update.
   */
  long readHistory() {
    long rows = read();
    String events =
        """
        (SELECT * REPLACE (%2$s OR %3$s AS %2$s) FROM %1$s r
         ANTI JOIN (FROM %1$s WHERE NOT %3$s) e ON %5$s AND r.%3$s
           AND (e.%4$s = r.%4$s OR (e.%4$s > r.%4$s AND %6$s)))"""
            .formatted(
                TYPED, DELETED, RETRACTS, VERSION, sql.sameKey("e", "r"), sql.sameEvent("e", "r"));
    String source = retractions().isPresent() ? events : TYPED;
    checkNotNull(source);
    keepDistinct(source, sql.identity());
    return rows;
  }

  private long read() {
    typed.finish();
    retractions()
        .ifPresent(
            table ->
                sql.keep(
                    table,
                    "SELECT %s, %s FROM %s WHERE %s"
                        .formatted(EventSql.names("", sql.identity()), VERSION, TYPED, RETRACTS)));
    return sql.count(TYPED);
  }

  /** The table of the key, sequence and version of each retraction, if there can be any. */
  Optional<String> retractions() {
    return columns.feedHas(QueryColumns.CHANGE_TYPE)
            && request.deleteWhen().isEmpty()
            && !request.options().insertOnly()
        ? Optional.of(RETRACTIONS)
        : Optional.empty();
  }

  private void checkNotNull(String events) {
    Stream<String> sequence =
        request.options().sequenceBy().stream()
            .map(
                name ->
                    typed.addsValidity()
                        ? Validity.part(request.options().sequenceBy(), name)
                        : identifier(name));
    String isNull =
        Stream.concat(sql.keys().stream().map(key -> identifier(key.name())), sequence)
            .map(value -> value + " IS NULL")
            .collect(joining(" OR "));
    sql.refuse(
        "SELECT * EXCLUDE (%s, %s, %s) FROM %s WHERE %s"
            .formatted(DELETED, RETRACTS, VERSION, events, isNull),
        "The key (%s)%s is NULL in "
            .formatted(
                String.join(", ", request.options().key()),
                sql.sequence().isEmpty()
                    ? ""
                    : " or sequence_by ("
                        + String.join(", ", request.options().sequenceBy())
                        + ")"));
  }

  private void keepDistinct(String events, List<Field> identity) {
    if (sql.repeatsIn(events, identity)) {
      keepFirstOfEqual(events, identity);
    } else {
      sql.keep(TABLE, "FROM " + events);
    }
    sql.duckdb().execute("DROP TABLE " + TYPED);
  }

  private void keepFirstOfEqual(String events, List<Field> identity) {
    sql.keep(
        TABLE,
        """
        SELECT *, row_number() OVER w > 1 AS tealrun__repeats,
          %1$s IS DISTINCT FROM lag(%1$s) OVER w OR (NOT %1$s AND %2$s) AS tealrun__differs
        FROM %3$s WINDOW w AS (PARTITION BY %4$s)
        QUALIFY NOT tealrun__repeats OR tealrun__differs"""
            .formatted(
                DELETED,
                EventSql.differsFromPrevious(given()),
                events,
                EventSql.names("", identity)));
    refuseRivals(
        TABLE + " e WHERE tealrun__repeats",
        "The query has different events",
        sql.sequence().isEmpty()
            ? "Order them with sequence_by"
            : "Add a column to sequence_by, or leave one out in the query");
  }

  /**
   * Fails if there are events {@code e} that differ from what the table has taken, unless this is a
   * full refresh.
   */
  void refuseRewritten(String events) {
    if (!request.author().supervisor().refreshes()) {
      refuseRivals(
          events,
          "The query and the table have different events",
          "Leave the new one out in the query, or run with --full-refresh to let it win");
    }
  }

  private void refuseRivals(String events, String problem, String cure) {
    String ofRetractions =
        typed.addsValidity() && retractions().isPresent()
            ? " A deleted row of changes() has its old sequence, so to record deletes use sequence_by: _commit_timestamp."
            : "";
    sql.refuse(
        "SELECT DISTINCT %s FROM %s".formatted(EventSql.names("e.", sql.identity()), events),
        "%s with the same key%s, so it is not clear which should win. %s.%s That holds for "
            .formatted(
                problem, sql.sequence().isEmpty() ? "" : " and sequence", cure, ofRetractions),
        "event");
  }

  /**
   * Those of these columns that the table had before this write, for which alone it knows earlier
   * values.
   */
  List<Field> known(List<Field> fields) {
    return fields.stream()
        .filter(
            field ->
                write
                    .transaction()
                    .base()
                    .flatMap(base -> base.definition().schema().field(field.name()))
                    .isPresent())
        .toList();
  }

  /** A query of the one event of each key that counts. */
  String latest() {
    String all = "SELECT %s, %s FROM %s".formatted(EventSql.names("", given()), DELETED, TABLE);
    if (!sql.repeatsIn(TABLE, sql.keys())) {
      return all;
    }
    String order =
        sql.sequence().isEmpty()
            ? VERSION + (request.options().insertOnly() ? " ASC" : " DESC") + " NULLS LAST"
            : sql.newestFirst();
    return "%s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) = 1"
        .formatted(all, sql.key(), order);
  }

  /** A query of the keys that have an event or a retraction. */
  String touchedKeys() {
    return Stream.concat(Stream.of(TABLE), retractions().stream())
        .map(rows -> "SELECT DISTINCT " + sql.key() + " FROM " + rows)
        .collect(joining(" UNION "));
  }
}
