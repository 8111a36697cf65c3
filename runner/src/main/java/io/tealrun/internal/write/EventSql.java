package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spells and runs the SQL that compares events by their key and sequence.
 *
 * @param sequence the columns that order a key's events; none if only their arrival does
 */
record EventSql(RowWriter writer, List<Field> keys, List<Field> sequence) {

  static String names(String prefix, List<Field> columns) {
    return columns.stream()
        .map(column -> prefix + identifier(column.name()))
        .collect(joining(", "));
  }

  String key() {
    return names("", keys);
  }

  /** The columns that tell one event from another. */
  List<Field> identity() {
    return Stream.concat(keys.stream(), sequence.stream()).toList();
  }

  String sameKey(String one, String other) {
    return same(keys, one, other);
  }

  String sameEvent(String one, String other) {
    return same(identity(), one, other);
  }

  private static String same(List<Field> columns, String one, String other) {
    return columns.stream()
        .map(
            column ->
                "%1$s.%3$s IS NOT DISTINCT FROM %2$s.%3$s"
                    .formatted(one, other, identifier(column.name())))
        .collect(joining(" AND "));
  }

  /** Whether one row is known to come after another. Without a sequence it is not. */
  String isLater(String one, String other) {
    String later = "false";
    for (int i = sequence.size() - 1; i >= 0; i--) {
      later =
          "(%1$s.%3$s > %2$s.%3$s OR (%1$s.%3$s = %2$s.%3$s AND %4$s))"
              .formatted(one, other, identifier(sequence.get(i).name()), later);
    }
    return later + " IS TRUE";
  }

  /** The ORDER BY list that puts the latest event first, given a sequence. */
  String newestFirst() {
    return sequence.stream()
        .map(column -> identifier(column.name()) + " DESC NULLS LAST")
        .collect(joining(", "));
  }

  /** Whether two rows differ in any of these columns. */
  static String differ(List<Field> columns, String one, String other) {
    return Differences.in(
        columns,
        column -> one + "." + identifier(column.name()),
        column -> other + "." + identifier(column.name()));
  }

  /**
   * Whether a row differs in any of these columns from the one before it in the window {@code w}.
   */
  static String differsFromPrevious(List<Field> columns) {
    return Differences.in(
        columns,
        column -> identifier(column.name()),
        column -> "(lag(" + identifier(column.name()) + ") OVER w)");
  }

  /** A select list of these columns of a table's rows, in the types that events have. */
  static String typed(List<Field> columns) {
    return columns.stream()
        .map(
            column ->
                "CAST(%1$s AS %2$s) AS %1$s"
                    .formatted(identifier(column.name()), column.type().sql()))
        .collect(joining(", "));
  }

  /**
   * The rows of a view that have one of a relation's keys, as {@code t}. Other files are skipped.
   */
  String withKeysOf(String view, String relation) {
    return "%s t SEMI JOIN %s s ON %s"
        .formatted(KeyRange.of(duckdb(), relation, keys).rowsOf(view), relation, sameKey("t", "s"));
  }

  /** Keeps a query's rows as a temporary table, in place of any of that name. */
  void keep(String table, String query) {
    writer
        .session()
        .followUp(
            writer.sql(query),
            sql -> duckdb().keep("CREATE OR REPLACE TEMP TABLE " + table + " AS " + sql));
  }

  long count(String relation) {
    return duckdb().list("SELECT count(*) FROM " + relation, row -> row.getLong(1)).get(0);
  }

  /** Whether two rows agree in these columns. Asking takes a tenth of the time of a window. */
  boolean repeatsIn(String relation, List<Field> columns) {
    return count(
            "(SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1 LIMIT 1)"
                .formatted(relation, names("", columns)))
        > 0;
  }

  void refuse(String badRows, String problem) {
    refuse(badRows, problem, "row");
  }

  void refuse(String badRows, String problem, String noun) {
    writer.refuse(
        writer.sql(badRows), "Cannot write " + writer.table().name() + ". " + problem, noun);
  }

  Session duckdb() {
    return writer.session().duckdb();
  }
}
