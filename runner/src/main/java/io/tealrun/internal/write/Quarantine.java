package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.CheckFailedException;
import io.tealrun.Column;
import io.tealrun.InvalidPipelineException;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Takes the rows that fail a quarantining check out of one transaction's query, before its mode
 * sees them, and puts them in the {@link QuarantineOutbox}. The query runs once, into a temporary
 * table.
 */
final class Quarantine {
  private static final String ROWS = BadRowSearch.ROWS;
  private static final String NUMBER = BadRowSearch.NUMBER;
  private static final String FAILURES = BadRowSearch.FAILURES;

  private static final String EXEMPT = "tealrun__exempt";

  private final QueryWrite write;
  private final WriteRequest request;
  private final RowChecks checks;
  private final Transaction transaction;
  private final LakehouseSession session;
  private final Session duckdb;
  private final String batch = UUID.randomUUID().toString();
  private List<Column> columns = List.of();
  private long rows;

  /** How many rows have failed each check, in words. */
  private String tally = "";

  Quarantine(QueryWrite write, Transaction transaction) {
    this.write = write;
    this.request = write.request;
    this.checks = request.checks().quarantining();
    this.transaction = transaction;
    this.session = transaction.session();
    this.duckdb = session.duckdb();
  }

  /** Refuses the options with which taking a row out of the query would do harm. */
  static void checkOptions(WriteRequest request) {
    WriteOptions options = request.options();
    if (options.deleteMissing()) {
      throw new InvalidPipelineException(
          "Cannot write %s. With delete_missing, a quarantined row would count as missing, and the table would lose its key. Use on_failure fail or warn, or leave delete_missing out."
              .formatted(request.table()));
    }
    boolean hasVersionsOfKeys = options.mode() == Mode.SCD2 || !options.sequenceBy().isEmpty();
    if (hasVersionsOfKeys && hasUnique(request.checks().quarantining())) {
      throw new InvalidPipelineException(
          "Cannot write %s. With scd2 or sequence_by a key has many rows, so unique cannot tell which to quarantine. Use on_failure fail or warn, or a sql check."
              .formatted(request.table()));
    }
  }

  private static boolean hasUnique(RowChecks checks) {
    return checks.checks().stream().anyMatch(check -> check.condition() instanceof Check.Unique);
  }

  /** How many rows it has taken out. */
  long rows() {
    return rows;
  }

  /** What the author is to hear of them, without their values. */
  Optional<String> notice() {
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%,d %s quarantined in %s (%s)",
                rows,
                rows == 1 ? "row is" : "rows are",
                QuarantineOutbox.tableOf(request.table()),
                tally));
  }

  /** The error of a write that would remove rows, and has none left to put in their place. */
  CheckFailedException leavesNoRows() {
    String message =
        "Nothing was committed to %s. Every row of the query would be quarantined (%s), so none would take the place of the table's. Mend the source or the check. If the table's rows may go, delete them and run it again."
            .formatted(request.table(), tally);
    return new CheckFailedException(message, message, Set.copyOf(checks.checks()));
  }

  /** What the commit says of them. */
  Map<String, String> notes() {
    return rows == 0 ? Map.of() : Map.of(QuarantineOutbox.BATCH_NOTE, batch);
  }

  /** Runs the query. */
  void keep(String query) {
    columns = duckdb.describe(query);
    duckdb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS FROM (%s\n) SELECT *, row_number() OVER () AS %s"
            .formatted(ROWS, query, NUMBER));
  }

  /** Notes the rows of the query that are no new rows, and so are never quarantined. */
  private void findExempt() {
    List<String> conditions = new ArrayList<>(List.of("false"));
    if (transaction.changes().areRead()
        && columns.stream()
            .anyMatch(column -> column.name().equalsIgnoreCase(QueryColumns.CHANGE_TYPE))) {
      conditions.add(QueryColumns.RETRACTS);
    }
    // A delete needs no value but those that say which row it is for, and when.
    request
        .deleteWhenIn(session)
        .ifPresent(
            deletes ->
                conditions.add(
                    Stream.concat(
                            request.options().key().stream(),
                            request.options().sequenceBy().stream())
                        .map(name -> " AND " + identifier(name) + " IS NOT NULL")
                        .collect(joining("", deletes.text(), ""))));
    String exempt =
        "SELECT %s FROM %s WHERE %s".formatted(NUMBER, ROWS, String.join(" OR ", conditions));
    session.followUp(
        request.deleteWhen().orElseGet(request::query).withText(exempt),
        sql -> duckdb.keep("CREATE TEMP TABLE " + EXEMPT + " AS " + sql));
  }

  /** The rows that can be bad, with the padding that a CHAR(n) column would give their text. */
  private String judged(QuerySchema query) {
    String padded =
        columns.stream()
            .filter(column -> column.type().equals("VARCHAR"))
            .flatMap(
                column ->
                    query
                        .definition()
                        .schema()
                        .field(column.name())
                        .flatMap(Field::charType)
                        .stream()
                        .map(
                            type ->
                                type.padSql(identifier(column.name()))
                                    + " AS "
                                    + identifier(column.name())))
            .collect(joining(", "));
    return "(SELECT *%s FROM %s ANTI JOIN %s USING (%s))"
        .formatted(padded.isEmpty() ? "" : " REPLACE (" + padded + ")", ROWS, EXEMPT, NUMBER);
  }

  /** Throws if a check does not fit the query's columns. Reads no rows. */
  void bind(QuerySchema query) {
    if (checks.checks().isEmpty()) {
      return;
    }
    if (hasUnique(checks) && !query.columns().feed().isEmpty()) {
      throw new QueryException(
          "Cannot write %s. In a feed of changes a key has many rows, so unique cannot tell which to quarantine. Use on_failure fail or warn. If the source only gains rows, select its own columns alone."
              .formatted(request.table()));
    }
    findExempt();
    withResult(
        query,
        () -> {
          try {
            checks.bind(
                session, columns, Optional.of(request.table()), query.definition().schema());
          } catch (TableNotFoundException e) {
            throw e;
          } catch (QueryException e) {
            throw e.withMessage(
                e.getMessage()
                    + " A check that quarantines sees the query's columns, and not the table's.",
                e);
          }
          checks.checks().stream()
              .filter(check -> check.condition() instanceof Check.Sql)
              .forEach(this::checkReturnsRows);
        });
  }

  private void withResult(QuerySchema query, Runnable work) {
    duckdb.execute(
        "CREATE TEMP VIEW %s AS SELECT * EXCLUDE (%s) FROM %s"
            .formatted(RowChecks.RESULT, NUMBER, judged(query)));
    work.run();
    duckdb.execute("DROP VIEW " + RowChecks.RESULT);
  }

  private void checkReturnsRows(Check check) {
    List<Column> returned = session.followUp(checks.statement(check), duckdb::describe);
    if (!columns.stream()
        .allMatch(
            column ->
                returned.stream()
                    .anyMatch(other -> other.name().equalsIgnoreCase(column.name())))) {
      throw BadRowSearch.cannotTellRows(checks.title(check));
    }
  }

  /** Stages the bad rows, and gives a query of the others. */
  String takeOutBadRows(QuerySchema query) {
    bind(query);
    var search = new BadRowSearch(write, transaction, query, columns, judged(query));
    withResult(query, search::run);
    rows = count("SELECT DISTINCT %s FROM %s".formatted(NUMBER, FAILURES));
    if (rows > 0) {
      stageBadRows(query.definition());
    }
    search.removeFromRows();
    // A table makes an INTEGER of a NULL that has no type.
    return columns.stream()
        .map(
            column ->
                (column.type().contains("\"NULL\"") ? "CAST(%1$s AS %2$s) AS %1$s" : "%1$s")
                    .formatted(identifier(column.name()), column.type()))
        .collect(joining(", ", "SELECT ", " FROM " + ROWS));
  }

  private void stageBadRows(TableDefinition table) {
    List<String> reasons =
        checks.checks().stream()
            .map(check -> Secrets.mask(check.name().orElseGet(() -> checks.describe(check))))
            .toList();
    String bad =
        "SELECT * EXCLUDE (%1$s) FROM %2$s JOIN (SELECT %1$s, string_agg(%3$s[tealrun__check + 1], '; ' ORDER BY tealrun__check ASC) AS %4$s FROM %5$s GROUP BY %1$s) USING (%1$s)"
            .formatted(
                NUMBER, ROWS, Quote.list(reasons), QuarantineColumns.GIVEN_REASONS, FAILURES);
    boolean mayRepeat = !write.onlyAdds() || request.author().supervisor().refreshes();
    QuarantineOutbox.put(
        transaction,
        new QuarantineColumns(duckdb).stored(bad, columns, table.schema(), request.author(), batch),
        mayRepeat);
    List<String> counts =
        duckdb.list(
            "SELECT tealrun__check, count(*) FROM %s GROUP BY 1 ORDER BY 1 ASC".formatted(FAILURES),
            row ->
                String.format(
                    Locale.ROOT, "%s: %,d", reasons.get((int) row.getLong(1)), row.getLong(2)));
    tally = String.join(", ", counts);
  }

  private long count(String query) {
    return duckdb.list("SELECT count(*) FROM (" + query + ")", row -> row.getLong(1)).get(0);
  }
}
