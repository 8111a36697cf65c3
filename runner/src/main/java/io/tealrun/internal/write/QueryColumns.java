package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.References;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells the columns of a query that are stored from those that only steer the write.
 *
 * @param unstored those that {@code except} names, and those of the feed
 * @param feed the columns of {@code changes} that a merge or scd2 applies
 */
record QueryColumns(List<Column> all, List<Column> unstored, List<Column> feed) {
  static final String CHANGE_TYPE = Change.CHANGE_TYPE.name();
  static final String COMMIT_VERSION = "_commit_version";

  /** The condition on a row of {@code changes} that the source no longer has. */
  static final String RETRACTS = CHANGE_TYPE + " IN ('delete', 'update_preimage')";

  static QueryColumns of(WriteRequest request, Session session, List<Column> all) {
    WriteOptions options = request.options();
    List<Column> feed = all.stream().filter(column -> isOfFeed(column.name())).toList();
    if (options.key().isEmpty()
        || (!feed.isEmpty() && !callsChanges(request, session) && !hasBoundChanges(session))) {
      feed = List.of();
    }
    List<Column> unstored =
        Stream.concat(
                options.except().stream().map(name -> RowChecks.column(all, "except", name)),
                feed.stream())
            .distinct()
            .toList();
    if (!unstored.isEmpty() && unstored.size() == all.size()) {
      throw new QueryException("No column is left to store. Name fewer under except.");
    }
    return new QueryColumns(all, unstored, feed);
  }

  static boolean isOfFeed(String name) {
    return ChangeFeed.COLUMNS.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  /** Judged by the text, so that a plan, which reads no changes, comes to the same columns. */
  static boolean callsChanges(WriteRequest request, Session session) {
    var parser = new DuckParser(session);
    return request.script().stream()
        .anyMatch(
            parsed -> parsed.statement().references(parser).calls().contains(References.CHANGES));
  }

  /**
   * A view or macro may call it too. A session has the function only once some SQL has named it.
   */
  private static boolean hasBoundChanges(Session session) {
    return !session
        .strings(
            "SELECT 1 FROM duckdb_functions() WHERE database_name = %s AND function_name = %s"
                .formatted(string(session.catalog()), string(References.CHANGES)))
        .isEmpty();
  }

  boolean feedHas(String name) {
    return feed.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  DuckType.Struct stored() {
    return DuckType.of(all.stream().filter(column -> !unstored.contains(column)).toList());
  }

  /** The query, still starting on the first line, with only the columns that are stored. */
  String storedOf(String query) {
    return unstored.isEmpty() ? query : "FROM (" + query + "\n) SELECT " + storedNames();
  }

  String storedNames() {
    return stored().members().stream()
        .map(member -> identifier(member.name()))
        .collect(joining(", "));
  }

  /** A query of no rows, with all the columns. */
  String emptyQuery() {
    return all.stream()
        .map(column -> "NULL::" + column.type() + " AS " + identifier(column.name()))
        .collect(joining(", ", "SELECT ", " LIMIT 0"));
  }
}
