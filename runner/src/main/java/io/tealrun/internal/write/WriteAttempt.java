package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One run of a write's SQL against one snapshot of its table. */
record WriteAttempt(
    WriteRequest request, DeltaTable table, LakehouseSession session, Staging staging) {
  /** Empty if the table changed in a way that makes the staged files unfit to commit. */
  Optional<WriteResult> run() {
    Optional<TableSnapshot> base = session.snapshots().snapshot(request.table());
    request
        .terms()
        .ifPresent(
            terms -> terms.checkExistence(table.name(), base.map(TableSnapshot::definition)));
    Optional<WriteResult> needless = base.flatMap(this::alreadyDone);
    if (needless.isPresent()) {
      return needless;
    }
    var target = new TargetDefinition(base, request.options());
    TableDefinition configured = target.withProperties();
    base.ifPresent(snapshot -> checkWritable(snapshot, configured));
    request.preparation().accept(session);
    request.leading().forEach(session::run);
    Supplier<Staged> rest = session.query(request.query(), query -> runQuery(query, target));
    Collations.ignoreDefault(session.duckdb());
    Staged staged = rest.get();
    new Checks(request, rewrite(staged.definition()), staged).run(() -> filesAfter(staged));
    base.ifPresent(snapshot -> Conflicts.checkEarlierReads(snapshot, session.snapshots()));
    if (base.isPresent() && changesNothing(base.get(), staged)) {
      return Optional.of(
          skipped(
              base.get(),
              staged.queryRows() == 0
                  ? "the query returned no rows"
                  : "the table has every key already"));
    }
    return Conflicts.commit(
            table,
            staging,
            base,
            parent -> change(parent, staged),
            latest ->
                Conflicts.canRebase(base, latest, session.snapshots(), request, staged.removed()))
        .map(
            committed -> {
              session.snapshots().inherited().forEach(reads -> reads.committed(committed));
              return new WriteResult(
                  table.name(),
                  committed.version(),
                  staged.resultRows(),
                  staging.bytes(),
                  committed.definition().columns(),
                  Optional.empty());
            });
  }

  private Optional<WriteResult> alreadyDone(TableSnapshot base) {
    if (request.mode() == Mode.IGNORE) {
      return Optional.of(skipped(base, "the table exists"));
    }
    return Conflicts.batchLoadedAt(base, request).stream()
        .mapToObj(version -> skipped(base, "the batch was loaded at version " + version))
        .findAny();
  }

  private void checkWritable(TableSnapshot base, TableDefinition configured) {
    table.checkWritable(Optional.of(base), base.definition());
    if (request.mode() != Mode.APPEND && !request.options().insertOnly()) {
      WriteRules.checkRowsReplaceable(base, configured);
    }
  }

  /** Runs the user's query, once. What is left to do runs after its statement has ended. */
  private Supplier<Staged> runQuery(String query, TargetDefinition target) {
    Session duckdb = session.duckdb();
    QueryFit fit = QueryFit.of(request, duckdb, query, target);

    TableDefinition definition = fit.definition();
    List<Field> sortBy = fit.sortBy();
    table.checkWritable(target.base(), definition);
    target.base().ifPresent(base -> WriteRules.checkClustering(base, definition));
    if (request.mode() == Mode.MERGE) {
      Merge merge =
          request.atQuery(() -> new Merge(rewrite(definition), request.options(), fit.given()));
      duckdb.execute(request.atQuery(() -> merge.keepSource(fit.query(), fit.source())));
      return () -> merge.stage(readFiles(), sortBy);
    }
    Optional<Statement> predicate =
        request.where().map(where -> ReplacePredicate.on(definition.schema(), where));
    staging.write(request.atQuery(() -> fit.converted(duckdb)), definition, sortBy);
    return () ->
        predicate
            .map(where -> new ReplaceWhere(rewrite(definition), where).stage(readFiles(), sortBy))
            .orElseGet(
                () -> new Staged(definition, staging.files(), List.of(), staging.rows(), Map.of()));
  }

  /** The table's files. From here on the write depends on them. */
  private List<DataFile> readFiles() {
    return session.snapshots().read(request.table()).map(TableSnapshot::files).orElse(List.of());
  }

  private List<DataFile> filesAfter(Staged staged) {
    Set<DataFile> removed = new HashSet<>(staged.removed());
    Stream<DataFile> staying =
        request.mode() == Mode.OVERWRITE
            ? Stream.empty()
            : readFiles().stream().filter(file -> !removed.contains(file));
    return Stream.concat(staying, staging.files().stream()).toList();
  }

  private boolean changesNothing(TableSnapshot base, Staged staged) {
    return request.mode() != Mode.OVERWRITE
        && staging.rows() == 0
        && staged.removed().isEmpty()
        && staged.definition().equals(base.definition());
  }

  private Change change(Optional<TableSnapshot> parent, Staged staged) {
    long version = parent.map(snapshot -> snapshot.version() + 1).orElse(0L);
    boolean overwrites = request.mode() == Mode.OVERWRITE && parent.isPresent();
    List<DataFile> removed = overwrites ? parent.orElseThrow().files() : staged.removed();
    Map<String, Long> transactions =
        overwrites
            ? Batches.overwriting(version)
            : request.batch().map(batch -> Map.of(batch, version)).orElse(Map.of());
    return new Change(
        staged.definition(),
        staging.files(),
        removed,
        WriteNote.of(request, staged, staging, removed, session.snapshots()),
        transactions);
  }

  private Rewrite rewrite(TableDefinition definition) {
    return new Rewrite(session, staging, table, definition);
  }

  private WriteResult skipped(TableSnapshot snapshot, String reason) {
    return new WriteResult(
        table.name(),
        snapshot.version(),
        0,
        0,
        snapshot.definition().columns(),
        Optional.of(reason));
  }
}
