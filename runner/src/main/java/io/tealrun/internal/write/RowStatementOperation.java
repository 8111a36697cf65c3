package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.ChangedRows;
import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.RowStatement.Clause;
import io.tealrun.internal.sql.RowStatement.Match;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TargetUses;
import io.tealrun.internal.write.RowChanges.Action;
import io.tealrun.internal.write.TableOperation.Prepared;
import io.tealrun.internal.write.TableOperation.Ready;
import io.tealrun.internal.write.TableOperation.Unchanged;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An UPDATE, DELETE, TRUNCATE or MERGE statement. DuckDB first binds it to an empty table of the
 * same columns, so that it is refused as DuckDB would refuse it. Its parts then become queries that
 * give {@link RowChanges}.
 */
public record RowStatementOperation(TableName name, Statement written)
    implements TableOperation<StatementResult> {
  private static final String STAND_IN = "tealrun__target";

  /** Throws what is wrong with the statement without reading a row, and gives its parts. */
  public RowStatement bind(LakehouseSession session) {
    TableDefinition definition =
        session
            .snapshots()
            .definition(name)
            .orElseThrow(
                () ->
                    new TableNotFoundException(
                        written.place() + ": Table " + name + " does not exist."));
    session.expect(
        () -> new TargetTypes(TableColumns.types(definition.schema()), /* replaced= */ false));
    Statement statement = TargetUses.withoutSchema(written, name.schema(), name.table());
    if (!(statement.parsed() instanceof ParsedStatement.Truncate)) {
      session
          .duckdb()
          .execute(
              "CREATE TEMP TABLE "
                  + STAND_IN
                  + definition.schema().sql().substring("STRUCT".length()));
      session.bindOnly(RowStatement.retargeted(statement, STAND_IN));
    }
    var parser = new DuckParser(session.duckdb());
    RowStatement parts =
        SparkStrings.inStatement(
            session,
            definition.schema(),
            RowStatement.of(TargetUses.withoutSourceSchema(statement)));
    // The rows' positions come between the target's columns and the source's.
    if (parts.source().isPresent() && TargetUses.includePosition(statement, parser)) {
      throw new QueryException(
          written.place()
              + ": A statement with a source cannot use a position such as #1. Give each column by its name.");
    } else if (parts.matchesByChance()) {
      throw new QueryException(
          written.place()
              + ": The ON clause has a value that changes, such as random(), so a row could be both matched and not matched. Work it out in the source.");
    }
    if (parts.clauses().stream()
        .map(Clause::action)
        .anyMatch(
            action ->
                action == RowStatement.Action.INSERT || action == RowStatement.Action.UPDATE)) {
      RowRules.checkEvaluable(session.duckdb(), definition);
    }
    return parts;
  }

  @Override
  public Prepared<StatementResult> prepare(Transaction transaction) {
    RowStatement statement = bind(transaction.session());
    TableSnapshot base = transaction.base().orElseThrow();
    transaction.table().checkWritable(Optional.of(base), base.definition());
    if (statement.removesRows()) {
      WriteRules.checkRowsReplaceable(base, base.definition());
    }
    RowChanges changes = changes(transaction, statement);
    Optional<KeptRows> returned =
        statement.returning().map(list -> returned(statement, changes, list));
    Collations.ignoreDefault(transaction.session().duckdb());
    StagedRows staged =
        RowRules.enforce(transaction, new RowChangeWriter(transaction, changes, List.of()).stage());
    KeptRows rows = returned.orElseGet(() -> counts(statement, staged));
    boolean truncates = statement.parsed() instanceof ParsedStatement.Truncate;
    // An empty table may still hold batches, which TRUNCATE frees.
    if (staged.changesNothing(transaction) && !(truncates && Batches.of(base).holdsAny())) {
      return new Unchanged<>(
          new StatementResult(
              rows,
              ImmutableWriteResult.skipped(
                  name.toString(),
                  base.version(),
                  base.definition().columns(),
                  "it changes no row")));
    }
    Operation operation = operation(statement.parsed());
    return new Ready<>(
        parent ->
            staged.change(
                transaction,
                new CommitNote(
                    operation,
                    transaction.author().notes(),
                    staged.metrics(transaction, operation, staged.removed()),
                    /* blindAppend= */ false),
                staged.removed(),
                truncates ? Batches.freeingAll(parent.orElseThrow()) : Batches.unchanged(parent)),
        committed -> new StatementResult(rows, staged.resultAt(transaction, committed)));
  }

  private static Operation operation(ParsedStatement statement) {
    if (statement instanceof ParsedStatement.Update) {
      return Operation.UPDATE;
    } else if (statement instanceof ParsedStatement.Delete) {
      return Operation.DELETE;
    }
    return statement instanceof ParsedStatement.Merge ? Operation.MERGE : Operation.TRUNCATE;
  }

  private RowChanges changes(Transaction transaction, RowStatement statement) {
    TableSnapshot base = transaction.base().orElseThrow();
    RowWriter writer =
        transaction.writer(
            statement.isMerge() ? IdentityMarks.of(transaction, base) : base.definition());
    var target = new TargetSql(statement, writer);
    if (statement.removesOnlyByCondition()) {
      return RowChanges.deleting(
          writer,
          transaction.readFiles(),
          statement.condition().isEmpty()
              ? "true"
              : statement.condition().substring("WHERE".length()),
          (columns, view, condition) ->
              statement.query(
                  "SELECT %s FROM %s WHERE %s".formatted(columns, target.of(view), condition)));
    }
    var changes = new RowChanges(writer, transaction.readFiles());
    var reads = new ReadSet("a statement");
    transaction.session().snapshots().reportTo(reads);
    if (statement.isMerge()) {
      merge(statement, changes, target, reads);
    } else {
      String from =
          target.of(changes.target()) + statement.source().map(source -> ", " + source).orElse("");
      new ClauseQuery(statement, statement.clauses(), Optional.empty(), changes)
          .run(from + " " + statement.condition(), reads);
    }
    if (statement.source().isPresent()) {
      changes.checkOneEach(written.place());
    }
    return changes;
  }

  /** Each kind of match has a query of its own, since each sees other names. */
  private static void merge(
      RowStatement statement, RowChanges changes, TargetSql target, ReadSet reads) {
    RowWriter writer = changes.writer();
    var source = MergeSource.keep(writer.session(), statement);
    String candidates =
        target.of(
            source.candidates(
                writer.session().duckdb(),
                statement,
                writer.definition().schema(),
                changes.target()));
    for (Match match : Match.values()) {
      List<Clause> clauses =
          statement.clauses().stream().filter(clause -> clause.match() == match).toList();
      String join =
          switch (match) {
            case MATCHED -> candidates + " JOIN " + source.sql();
            case NOT_MATCHED -> source.sql() + " ANTI JOIN " + candidates;
            case NOT_MATCHED_BY_SOURCE ->
                target.of(changes.target()) + " ANTI JOIN " + source.sql();
          };
      if (!clauses.isEmpty()) {
        new ClauseQuery(statement, clauses, Optional.of(source), changes)
            .run(join + " " + statement.condition(), reads);
      }
    }
  }

  private static KeptRows returned(RowStatement statement, RowChanges changes, String list) {
    Function<Action, String> rows =
        action ->
            "SELECT %s FROM (%s) AS %s"
                .formatted(list, changes.values(action), identifier(statement.alias()));
    String query =
        statement.isMerge()
            ? Stream.of(Action.values())
                .map(
                    action ->
                        "SELECT returned.* FROM (SELECT '%s' AS merge_action), LATERAL (%s) AS returned"
                            .formatted(
                                action == Action.KEEP ? Action.UPDATE : action, rows.apply(action)))
                .collect(joining(" UNION ALL "))
            : rows.apply(
                statement.parsed() instanceof ParsedStatement.Update
                    ? Action.UPDATE
                    : Action.DELETE);
    LakehouseSession session = changes.writer().session();
    return session.followUp(statement.query(query), session.duckdb()::keep);
  }

  /** Count is DuckDB's own, in which a row counts that a MERGE updates with the values it has. */
  private static KeptRows counts(RowStatement statement, StagedRows staged) {
    if (!statement.isMerge()) {
      return KeptRows.changed(staged.queryRows());
    }
    ChangedRows changed = staged.changed().orElseThrow();
    return new KeptRows(
        Stream.of("Count", "Inserted", "Updated", "Deleted")
            .map(column -> new Column(column, "BIGINT"))
            .toList(),
        List.of(
            List.of(staged.queryRows(), changed.inserted(), changed.updated(), changed.deleted())));
  }
}
