package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds which of a query's rows fail the checks that quarantine, and notes them in {@link
 * #FAILURES}. Checks of single rows come first. Those that compare rows then look only at the rows
 * that are left, so that a bad row neither displaces a good one nor serves as its parent.
 */
final class BadRowSearch {
  /** The query's rows, each with a {@link #NUMBER}. */
  static final String ROWS = "tealrun__candidates";

  static final String NUMBER = "tealrun__number";

  /** The number of each bad row, with the position of each check that it fails. */
  static final String FAILURES = "tealrun__failures";

  /** Each round scans the table, so a long chain of rows would take quadratic time. */
  private static final int MAX_ROUNDS = 100;

  private final QueryWrite write;
  private final RowChecks checks;
  private final Transaction transaction;
  private final LakehouseSession session;
  private final QuerySchema query;
  private final RowWriter writer;
  private final List<Column> given;
  private final String judged;

  /** The query's columns, in the table's types. */
  private final List<Column> typed;

  private long failures;

  /** {@code judged} names those of the rows that can be bad. */
  BadRowSearch(
      QueryWrite write,
      Transaction transaction,
      QuerySchema query,
      List<Column> given,
      String judged) {
    this.write = write;
    this.checks = write.request.checks().quarantining();
    this.transaction = transaction;
    this.session = transaction.session();
    this.query = query;
    this.writer = transaction.writer(query.definition());
    this.given = given;
    this.judged = judged;
    this.typed =
        given.stream()
            .map(
                column ->
                    query
                        .definition()
                        .schema()
                        .field(column.name())
                        .map(Field::type)
                        .filter(type -> !type.isNested() && type != DeltaType.Primitive.VOID)
                        .map(type -> new Column(column.name(), type.sql()))
                        .orElse(column))
            .toList();
  }

  void run() {
    session
        .duckdb()
        .execute(
            "CREATE TEMP TABLE %s (%s BIGINT, tealrun__check INTEGER)".formatted(FAILURES, NUMBER));
    List<Check> comparing = new ArrayList<>();
    for (Check check : checks.checks().stream().distinct().toList()) {
      if (check.condition() instanceof Check.Unique
          || ForeignKey.of(check)
              .filter(key -> key.refersToTarget(subject(typed, check)))
              .isPresent()) {
        comparing.add(check);
      } else if (check.condition() instanceof Check.Sql) {
        noteReturned(check);
      } else if (check.condition() instanceof Check.NotNull) {
        noteIf(check, judged, badIf(check, given));
      } else {
        noteIf(check, inTableTypes(judged), badIf(check, typed));
      }
    }
    for (Check check : comparing) {
      if (check.condition() instanceof Check.Unique unique) {
        noteRepeated(check, unique);
      }
    }
    compareWithTable(comparing);
  }

  /** Leaves in {@link #ROWS} only those that the mode is to see. */
  void removeFromRows() {
    session.followUp(
        writer.sql(
            "DELETE FROM %1$s WHERE %2$s IN (SELECT %2$s FROM %3$s)"
                .formatted(ROWS, NUMBER, leftOut())),
        session.duckdb()::keep);
  }

  /**
   * The numbers of the bad rows and, in a feed of changes, of the old rows that they were to
   * update: by itself such a row would delete its key. An old row without a key was never in the
   * table.
   */
  private String leftOut() {
    if (!query.columns().feedHas(QueryColumns.CHANGE_TYPE)
        || !query.columns().feedHas(QueryColumns.COMMIT_VERSION)
        || write.request.deleteWhen().isPresent()) {
      return FAILURES;
    }
    WriteOptions options = write.request.options();
    List<String> update =
        Stream.concat(options.key().stream(), Stream.of(QueryColumns.COMMIT_VERSION)).toList();
    // A row that stayed though it is later than its update would outlast that one's delete too.
    String inOrder =
        options.sequenceBy().isEmpty()
            ? "true"
            : "(%s > %s) IS NOT TRUE"
                .formatted(sequence("tealrun__before."), sequence("tealrun__bad."));
    return """
        (SELECT %1$s FROM %2$s
        UNION ALL SELECT %1$s FROM %3$s WHERE NOT (%4$s)
        UNION ALL SELECT %1$s FROM %3$s tealrun__before SEMI JOIN %5$s tealrun__bad ON %6$s AND %7$s)"""
        .formatted(
            NUMBER,
            FAILURES,
            inTableTypes("(FROM %s WHERE %s)".formatted(ROWS, QueryColumns.RETRACTS)),
            known(options.key()),
            inTableTypes("(FROM %s SEMI JOIN %s USING (%s))".formatted(ROWS, FAILURES, NUMBER)),
            same("key", update, "tealrun__before", "tealrun__bad"),
            inOrder);
  }

  private String sequence(String row) {
    return write.request.options().sequenceBy().stream()
        .map(name -> CheckSql.comparable(row, RowChecks.column(typed, "sequence_by", name)))
        .collect(joining(", ", "row(", ")"));
  }

  /** Taking a row out may orphan its children, or leave in place the row that it was to update. */
  private void compareWithTable(List<Check> comparing) {
    long before = -1;
    for (int round = 0; before != failures; round++) {
      if (round > MAX_ROUNDS) {
        throw new QueryException(
            "Cannot write %s. Its bad rows make others bad, in a chain of more than %s. Nothing was committed. Run it with on_failure fail to see the first, and mend those."
                .formatted(write.request.table(), MAX_ROUNDS));
      }
      before = failures;
      for (Check check : comparing) {
        if (check.condition() instanceof Check.Unique unique) {
          staying().ifPresent(table -> noteIf(check, good(judged), isTaken(unique, table)));
        } else {
          noteIf(check, good(judged), badIf(check, typed));
        }
      }
    }
  }

  private String badIf(Check check, List<Column> columns) {
    return new CheckSql(checks, subject(columns, check)).badIf(check);
  }

  private RowChecks.Subject subject(List<Column> columns, Check check) {
    return new RowChecks.Subject(
        session,
        columns,
        0,
        () -> parents(check),
        Optional.of(write.request.table()),
        query.definition().schema());
  }

  /** The keys that the table will have, for a check that refers to it. */
  private String parents(Check check) {
    String keys =
        ((Check.References) check.condition())
            .keys().stream().map(Quote::identifier).collect(joining(", ", "SELECT ", " FROM "));
    return "("
        + keys
        + good(judged)
        + staying().map(table -> " UNION ALL " + keys + table).orElse("")
        + ")";
  }

  /** The table's rows that the good ones leave in place; empty if there can be none. */
  private Optional<String> staying() {
    List<DataFile> files = write.replacesTable() ? List.of() : transaction.readAllRows();
    if (files.isEmpty()) {
      return Optional.empty();
    }
    WriteOptions options = write.request.options();
    String stays =
        write
            .replacedIf(transaction, query)
            .map(replaced -> "CASE WHEN " + replaced + " THEN false ELSE true END")
            .orElse("true");
    if (options.mode() == Mode.MERGE && !options.insertOnly()) {
      stays =
          "NOT EXISTS (SELECT 1 FROM %s tealrun__new WHERE %s)"
              .formatted(
                  inTableTypes(
                      "(FROM %s ANTI JOIN %s USING (%s))".formatted(ROWS, leftOut(), NUMBER)),
                  same("key", options.key(), "tealrun__new", "tealrun__old"));
    }
    return Optional.of("(FROM %s tealrun__old WHERE %s)".formatted(writer.view(files), stays));
  }

  private String isTaken(Check.Unique unique, String table) {
    if (write.onlyAdds() && BatchReload.of(write.request, transaction).isPresent()) {
      throw new QueryException(
          "Cannot load the batch of %s again, because unique would quarantine its rows as copies of those that they replace. Nothing was committed. Use on_failure fail for this run."
              .formatted(write.request.table()));
    }
    WriteOptions options = write.request.options();
    String other =
        options.insertOnly()
            ? " AND NOT (" + same("key", options.key(), CheckSql.ROW, "tealrun__kept") + ")"
            : "";
    return "%s AND EXISTS (SELECT 1 FROM %s tealrun__kept WHERE %s%s)"
        .formatted(
            known(unique.columns()),
            table,
            same("unique", unique.columns(), CheckSql.ROW, "tealrun__kept"),
            other);
  }

  /**
   * Of exact copies one stays. Of rows that differ none does, since nothing says which is right.
   */
  private void noteRepeated(Check check, Check.Unique unique) {
    String key =
        unique.columns().stream()
            .map(name -> CheckSql.comparable("", RowChecks.column(typed, "unique", name)))
            .collect(joining(", "));
    note(
        check,
        """
        SELECT %1$s FROM (
          SELECT %1$s, tealrun__key, %2$s AS tealrun__digest FROM %3$s JOIN (
            SELECT %1$s, row(%4$s) AS tealrun__key FROM %5$s WHERE %6$s QUALIFY count(*) OVER (PARTITION BY %4$s) > 1) USING (%1$s))
        WINDOW copies AS (PARTITION BY tealrun__key)
        QUALIFY %1$s > min(%1$s) OVER copies OR min(tealrun__digest) OVER copies IS DISTINCT FROM max(tealrun__digest) OVER copies"""
            .formatted(
                NUMBER,
                QuarantineColumns.digest(given),
                ROWS,
                key,
                good(judged),
                known(unique.columns())));
  }

  /** The rows that a sql check returns are known by their values. */
  private void noteReturned(Check check) {
    Session duckdb = session.duckdb();
    String digest = QuarantineColumns.digest(given);
    session.followUp(
        new CheckSql(checks, subject(given, check)).written(check),
        sql ->
            duckdb.keep(
                "CREATE OR REPLACE TEMP TABLE tealrun__returned AS FROM (%s\n) SELECT DISTINCT %s AS tealrun__digest"
                    .formatted(sql, digest)));
    if (!duckdb.hasRows("FROM tealrun__returned")) {
      return;
    } else if (duckdb.hasRows(
        "FROM (FROM tealrun__returned EXCEPT SELECT %s FROM %s)".formatted(digest, judged))) {
      throw cannotTellRows(checks.title(check));
    }
    noteIf(check, judged, digest + " IN (FROM tealrun__returned)");
  }

  static QueryException cannotTellRows(String check) {
    return new QueryException(
        check
            + " cannot quarantine, because it does not return whole, unchanged rows of $result. Write it as SELECT * FROM $result WHERE …, or use on_failure fail or warn.");
  }

  private String same(String option, List<String> names, String one, String other) {
    return names.stream()
        .map(name -> RowChecks.column(typed, option, name))
        .map(
            column ->
                CheckSql.comparable(one + ".", column)
                    + " IS NOT DISTINCT FROM "
                    + CheckSql.comparable(other + ".", column))
        .collect(joining(" AND "));
  }

  private static String known(List<String> columns) {
    return columns.stream()
        .map(name -> identifier(name) + " IS NOT NULL")
        .collect(joining(" AND "));
  }

  /** Those of the rows that have failed no check so far, in the table's types. */
  private String good(String rows) {
    return inTableTypes("(FROM %s ANTI JOIN %s USING (%s))".formatted(rows, FAILURES, NUMBER));
  }

  /** A value that does not fit passes as NULL, and the write then refuses it. */
  private String inTableTypes(String rows) {
    return typed.stream()
        .map(column -> inTableType(column) + " AS " + identifier(column.name()))
        .collect(joining(", ", "(SELECT ", ", " + NUMBER + " FROM " + rows + ")"));
  }

  private String inTableType(Column column) {
    String name = identifier(column.name());
    String value =
        given.contains(column) ? name : "TRY_CAST(%s AS %s)".formatted(name, column.type());
    return query
        .definition()
        .schema()
        .field(column.name())
        .flatMap(Field::charType)
        .map(type -> type.padSql(value))
        .orElse(value);
  }

  private void noteIf(Check check, String rows, String condition) {
    note(check, "SELECT %s FROM %s %s WHERE %s".formatted(NUMBER, rows, CheckSql.ROW, condition));
  }

  private void note(Check check, String numbers) {
    Session duckdb = session.duckdb();
    session.followUp(
        writer.sql(numbers),
        sql ->
            duckdb.keep(
                "INSERT INTO %s SELECT *, %s FROM (%s\n)"
                    .formatted(FAILURES, checks.checks().indexOf(check), sql)));
    failures = duckdb.list("SELECT count(*) FROM " + FAILURES, row -> row.getLong(1)).get(0);
  }
}
