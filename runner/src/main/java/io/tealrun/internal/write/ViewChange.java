package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.InvalidPipelineException;
import io.tealrun.QueryException;
import io.tealrun.TableNotFoundException;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.BoundView;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.StoredView;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.catalog.ViewLog;
import io.tealrun.internal.catalog.ViewLog.Version;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.sql.ParsedStatement.OnConflict;
import io.tealrun.internal.sql.ViewStatement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Stores or drops one view, as one new version in its {@link ViewLog}.
 *
 * @param checks run on the view's rows before it is stored
 */
public record ViewChange(TableName name, ViewStatement statement, RowChecks checks) {
  /** A view has no version that the history of a table would show. */
  private static final long NO_VERSION = ReadSet.ABSENT;

  /** The change that a write in mode view asks for. */
  public static ViewChange of(WriteRequest write) {
    if (!write.leading().isEmpty()) {
      throw StatementRules.refusal(
          write.leading().get(0),
          "A view is one query, and what comes before it would end with the task. Make it part of the query, with WITH.");
    }
    if (write.checks().quarantine()) {
      throw new InvalidPipelineException(
          "The view %s stores no rows, so it cannot quarantine any. Use on_failure fail or warn, or make it a table."
              .formatted(write.table()));
    }
    var create = new ViewStatement.Create(write.query(), List.of(), OnConflict.REPLACE);
    return new ViewChange(write.table(), create, write.checks());
  }

  public WriteResult run(Sessions sessions, Author author) {
    sessions.lakehouse().tableToWrite(name);
    ViewLog log = new StoredViews(sessions.lakehouse()).log(name).orElseThrow();
    return ConflictRetry.run(name.toString(), () -> runOnce(sessions, log, author));
  }

  private WriteResult runOnce(Sessions sessions, ViewLog log, Author author) {
    Optional<Version> latest = log.latest();
    Optional<StoredView> current = latest.flatMap(Version::view);
    if (latest.isPresent() && isOfBrokenAttempt(latest.get(), current, author)) {
      return skipped(List.of(), "it was done before the run was resumed");
    }
    Optional<String> needless = whyNeedless(current.isPresent(), () -> isTable(sessions));
    if (needless.isPresent()) {
      return skipped(List.of(), needless.get());
    }
    long number = latest.map(version -> version.number() + 1).orElse(0L);
    if (!(statement instanceof ViewStatement.Create create)) {
      append(sessions, log, new Version(number, Optional.empty(), author.notes()), author);
      return done(List.of());
    }
    BoundView view = bindAndCheck(sessions, create, author);
    if (current.equals(Optional.of(view.definition()))) {
      return skipped(view.columns(), "the view has this definition already");
    }
    append(
        sessions, log, new Version(number, Optional.of(view.definition()), author.notes()), author);
    if (isTable(sessions)) {
      // Another writer has made a table of this name meanwhile, which would hide the view.
      append(sessions, log, new Version(number + 1, Optional.empty(), author.notes()), author);
      throw nameOfTable();
    }
    return done(view.columns());
  }

  /** Stands in for it in a plan, and leaves the view as it will be for later steps. */
  public void plan(LakehouseSession session, Lakehouse lakehouse) {
    if (!lakehouse.readOnly()) {
      lakehouse.tableToWrite(name);
    }
    Snapshots snapshots = session.snapshots();
    if (whyNeedless(snapshots.view(name).isPresent(), () -> snapshots.definition(name).isPresent())
        .isPresent()) {
      return;
    }
    Optional<StoredView> outcome = Optional.empty();
    if (statement instanceof ViewStatement.Create create) {
      BoundView view = bind(session, create);
      checks.bind(session, view.columns(), Optional.of(name), RowChecks.NO_TABLE);
      outcome = Optional.of(view.definition());
    }
    session.connectionCatalog().foreseeView(name, outcome);
  }

  /** Why there is nothing to do, if so. It throws if the name's present use forbids the change. */
  private Optional<String> whyNeedless(boolean exists, BooleanSupplier isTable) {
    if (statement instanceof ViewStatement.Drop drop) {
      if (exists) {
        return Optional.empty();
      } else if (isTable.getAsBoolean()) {
        throw new QueryException(name + " is a table, not a view. Say DROP TABLE.");
      } else if (!drop.ifExists()) {
        throw new TableNotFoundException("View " + name + " does not exist.");
      }
      return Optional.of("there is no such view");
    }
    OnConflict onConflict = ((ViewStatement.Create) statement).onConflict();
    if (isTable.getAsBoolean()) {
      if (onConflict != OnConflict.IGNORE) {
        throw nameOfTable();
      }
      return Optional.of("a table has that name");
    } else if (exists && onConflict == OnConflict.ERROR) {
      throw new QueryException("View " + name + " exists already. Say CREATE OR REPLACE VIEW.");
    }
    return exists && onConflict == OnConflict.IGNORE
        ? Optional.of("the view exists")
        : Optional.empty();
  }

  /** A run may have been killed after this change and before its record of it. */
  private boolean isOfBrokenAttempt(Version latest, Optional<StoredView> current, Author author) {
    boolean wouldFail =
        statement instanceof ViewStatement.Create create
            ? create.onConflict() == OnConflict.ERROR && current.isPresent()
            : current.isEmpty();
    return wouldFail
        && author.notes().containsKey(Author.RUN)
        && !latest.notes().equals(author.notes())
        && Stream.of(Author.RUN, Author.TASK)
            .allMatch(key -> Objects.equals(latest.notes().get(key), author.notes().get(key)));
  }

  private BoundView bindAndCheck(Sessions sessions, ViewStatement.Create create, Author author) {
    try (LakehouseSession session = sessions.open(author.baseFolder())) {
      author.supervisor().beforeReading(session.snapshots());
      BoundView view = bind(session, create);
      long rows = 0;
      if (checks.checks().stream().anyMatch(check -> check.condition() instanceof Check.MinRows)) {
        rows =
            session.query(
                create.query().withText("SELECT count(*) FROM " + RowChecks.RESULT),
                sql -> session.duckdb().list(sql, row -> row.getLong(1)).get(0));
      }
      checks
          .judge(
              new RowChecks.Subject(
                  session,
                  view.columns(),
                  rows,
                  () -> RowChecks.RESULT,
                  Optional.of(name),
                  RowChecks.NO_TABLE),
              "The view " + name + " was not stored.")
          .forEach(author.supervisor()::advise);
      return view;
    }
  }

  private BoundView bind(LakehouseSession session, ViewStatement.Create create) {
    BoundView view = session.bindView(name, create.query(), create.columns());
    session.run(
        create
            .query()
            .withText("CREATE TEMP VIEW " + RowChecks.RESULT + " AS FROM " + view.relation())
            .parsed());
    return view;
  }

  private void append(Sessions sessions, ViewLog log, Version version, Author author) {
    if (!log.append(version)) {
      throw new ConflictException(name.toString());
    }
    Lakehouse lakehouse = sessions.lakehouse();
    lakehouse
        .draft()
        .ifPresent(
            draft ->
                draft.stage(
                    author.step(),
                    new StagedView(
                        new StoredViews(lakehouse.published()).log(name).orElseThrow(),
                        version,
                        lakehouse.published().table(name))));
    author.reads().ifPresent(ReadSet::noteCommit);
  }

  private boolean isTable(Sessions sessions) {
    return sessions.lakehouse().table(name).exists();
  }

  private QueryException nameOfTable() {
    return new QueryException(
        name + " is a lakehouse table. Drop it, or give the view another name.");
  }

  private WriteResult skipped(List<Column> columns, String reason) {
    return ImmutableWriteResult.skipped(name.toString(), NO_VERSION, columns, reason);
  }

  private WriteResult done(List<Column> columns) {
    return new ImmutableWriteResult(
        name.toString(), NO_VERSION, 0, 0, columns, Optional.empty(), Optional.empty());
  }
}
