package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.files.NoFilesException;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.TableOperation.Prepared;
import io.tealrun.internal.write.TableOperation.Ready;
import io.tealrun.internal.write.TableOperation.Unchanged;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * One transaction's try at a {@link QueryWrite}. This is the path that all modes share, in a run
 * and in a plan: see whether the write is needed, fit the query to the table, stage, and check.
 */
final class WriteAttempt {
  private final QueryWrite write;
  private final WriteRequest request;
  private final Transaction transaction;
  private final LakehouseSession session;
  private final Quarantine quarantine;

  WriteAttempt(QueryWrite write, Transaction transaction) {
    this.write = write;
    this.request = write.request;
    this.transaction = transaction;
    this.session = transaction.session();
    this.quarantine = new Quarantine(write, transaction);
  }

  Prepared<WriteResult> prepare() {
    Optional<TableSnapshot> base = transaction.base();
    checkExistence(base.map(TableSnapshot::definition));
    Optional<String> needless = base.flatMap(write::whyNeedless);
    if (needless.isPresent()) {
      return new Unchanged<>(skipped(base, needless.get()));
    }
    TargetDefinition target =
        writableTarget(base.map(table -> IdentityMarks.of(transaction, table)));
    Optional<FileLoad> load = FileLoad.begin(request, transaction);
    Optional<String> quiet = load.flatMap(FileLoad::whyNeedless);
    if (quiet.isPresent()) {
      return load.get().withoutRows(after -> skipped(after, quiet.get()));
    }
    var values = new FileValues(request, session, target);

    RowOrigin origin;
    StagedRows staged;
    try {
      Supplier<StagedRows> rest = runScript(target, values);
      origin = RowOrigin.of(transaction);
      transaction.changes().noteScriptHasRun();
      staged = rest.get();
    } catch (NoFilesException e) {
      if (!write.mayHaveNoFiles() || load.isPresent()) {
        throw e;
      }
      return new Unchanged<>(skipped(base, "it has no file to read"));
    } catch (QueryException e) {
      throw values.explain(e);
    }
    boolean hasNoRows = staged.queryRows() + quarantine.rows() == 0;
    if (base.isEmpty() && !write.replacesTable() && hasNoRows && values.areUntyped()) {
      return new Unchanged<>(
          skipped(base, "its files have no rows to take the columns' types from"));
    } else if (base.isEmpty() && hasNoRows) {
      values.checkTypesAreKnown();
    }
    if (staged.definition().schema().field(Change.CHANGE_TYPE.name()).isPresent()) {
      transaction.changes().noteTypesHeeded();
    }
    if (write.replacesTable() && transaction.changes().areRead()) {
      matchOffsetsToRows(origin);
    }
    var rows =
        new StagedWrite(
            write, transaction, transaction.engine().enforceRules(staged), quarantine, origin);
    rows.check();
    if (load.isPresent()) {
      load.get().finish();
    } else if (rows.changesNothing()) {
      String reason = rows.whyUnchanged();
      return quarantine.rows() == 0
          ? new Unchanged<>(skipped(base, reason))
          : TaskState.commitAlone(
              transaction, Map.of(), after -> skipped(Optional.of(after), reason));
    }
    return new Ready<>(rows::changeAfter, rows::resultAt);
  }

  /** An overwrite can keep the base's offsets or none, so it is refused if it needs others. */
  private void matchOffsetsToRows(RowOrigin origin) {
    if (origin.earlierVersion().isPresent()) {
      throw new QueryException(
          "%s: An overwrite cannot both take changes() and read an earlier version of %s, as its offsets would not go back with its rows. Nothing was committed. Restore the table first, and take the changes afterwards."
              .formatted(request.author().task(), request.table()));
    } else if (!origin.ownRows()) {
      transaction.startAnew();
    }
  }

  /** Runs the user's SQL. What it returns does the rest, quarantining included. */
  private Supplier<StagedRows> runScript(TargetDefinition target, FileValues values) {
    request.preparation().ifPresent(step -> step.accept(session));
    ClusterWrite.begin(request, transaction).ifPresent(transaction::leaveFilesTo);
    request.leading().forEach(session::run);
    Supplier<StagedRows> rest =
        session.query(
            request.query(),
            sql -> {
              QuerySchema query = fit(sql, target, values);
              new FullRefresh(request, transaction).prepare();
              if (!request.checks().quarantine()) {
                return write.stage(transaction, query);
              }
              quarantine.keep(sql);
              return () -> stageGoodRows(target, quarantine.takeOutBadRows(query));
            });
    Collations.ignoreDefault(session.duckdb());
    return rest;
  }

  /**
   * {@link FileValues} goes on tracing values through the user's query, and not through this one.
   */
  private StagedRows stageGoodRows(TargetDefinition target, String rows) {

    return session
        .followUp(
            request.query().withText(rows),
            sql -> write.stage(transaction, QuerySchema.of(request, session.duckdb(), sql, target)))
        .get();
  }

  /** The same path, stopped before any row is read: see {@link QueryWrite#plan}. */
  Optional<TableDefinition> plan(BiConsumer<LakehouseSession, ParsedStatement> leading) {
    Optional<TableDefinition> current =
        session.snapshots().files(request.table()).map(TableScan::definition);
    checkExistence(current);
    if (current.isPresent() && write.leavesExistingTable()) {
      return Optional.empty();
    }
    TargetDefinition target = writableTarget(current);
    Optional<String> quiet = FileLoad.begin(request, transaction).flatMap(FileLoad::whyNeedless);
    if (quiet.isPresent()) {
      throw new NoFilesException(quiet.get());
    }
    var values = new FileValues(request, session, target);

    request.preparation().ifPresent(step -> step.accept(session));
    request.leading().forEach(statement -> leading.accept(session, statement));
    QuerySchema query =
        session.query(
            request.query(),
            sql -> {
              QuerySchema fitted = fit(sql, target, values);
              request.atQuery(() -> session.duckdb().describe(fitted.converted(session.duckdb())));
              if (request.checks().quarantine()) {
                quarantine.keep("FROM (" + sql + "\n) LIMIT 0");
              }
              return fitted;
            });
    quarantine.bind(query);
    session
        .duckdb()
        .execute("CREATE TEMP VIEW " + RowChecks.RESULT + " AS " + query.definition().emptyQuery());
    write.bind(transaction, query);
    request
        .checks()
        .judging()
        .bind(
            session,
            query.definition().columns(),
            Optional.of(request.table()),
            query.definition().schema());
    return Optional.of(query.definition());
  }

  private void checkExistence(Optional<TableDefinition> current) {
    request.rules().ifPresent(rules -> rules.checkExistence(request.table().toString(), current));
  }

  private TargetDefinition writableTarget(Optional<TableDefinition> current) {
    var target =
        new TargetDefinition(
            transaction.base(),
            current,
            request.options(),
            request.author().tableProperties(),
            write.replacesTable());
    TableDefinition configured = target.withProperties();
    if (target.base().isPresent()) {
      TableSnapshot base = target.base().get();
      transaction.table().checkWritable(target.base(), base.definition());
      if (write.removesRows()) {
        WriteRules.checkRowsReplaceable(base, configured);
      }
      if (write.replacesTable() && WriteRules.takesOnlyAppends(configured)) {
        transaction.conflicts().dependOnAllRows();
      }
    }
    return target;
  }

  private QuerySchema fit(String sql, TargetDefinition target, FileValues values) {
    QuerySchema query = QuerySchema.of(request, session.duckdb(), sql, target);
    write.noteQueryColumns(query.columns().all());
    values.check(query);
    transaction.table().checkWritable(target.base(), query.definition());
    target.base().ifPresent(base -> WriteRules.checkClustering(base, query.definition()));

    WriteRules.checkFileFormat(transaction.table().name(), query.definition());
    target.checkFeatures(request.table(), query.definition());
    return query;
  }

  private WriteResult skipped(Optional<TableSnapshot> snapshot, String reason) {
    return ImmutableWriteResult.skipped(
        transaction.table().name(),
        snapshot.map(TableSnapshot::version).orElse(ReadSet.ABSENT),
        snapshot.map(present -> present.definition().columns()).orElse(List.of()),
        reason);
  }
}
