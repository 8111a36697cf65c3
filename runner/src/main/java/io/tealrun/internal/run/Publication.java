package io.tealrun.internal.run;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.toSet;

import io.tealrun.CancelledException;
import io.tealrun.Plan;
import io.tealrun.RunResult.Publishing;
import io.tealrun.TableDifference;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.CatalogEntry;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.result.ImmutableRunResult;
import io.tealrun.internal.result.ImmutableTaskResult;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.util.Uninterrupted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Ends a run that has a {@link Draft}: publishes that if all steps have passed, or in a dry run
 * compares it with the lakehouse, and says what became of each step.
 */
final class Publication {
  private final Draft draft;
  private final Sessions sessions;
  private final List<Step> steps;

  /** The step whose effect is being published. */
  private volatile int current;

  private boolean begun;
  private Optional<TealrunException> failure = Optional.empty();

  /** {@code sessions} are the run's own. */
  Publication(Draft draft, Sessions sessions, List<Step> steps) {
    this.draft = draft;
    this.sessions = sessions;
    this.steps = steps;
  }

  ImmutableRunResult end(
      String runId, List<ImmutableTaskResult> staged, Supplier<Duration> time, Plan plan) {
    List<TableDifference> differences = List.of();
    if (draft.isDry()) {
      differences = new DraftDifferences(draft, sessions, steps).find();
      if (Thread.currentThread().isInterrupted() && !anyFailed(staged)) {
        current = steps.size() - 1;
        failure = Optional.of(new CancelledException("The dry run was interrupted."));
      }
    } else if (!anyFailed(staged)) {
      publish();
    }
    Interrupts.runCleared(this::dropUnpublishedRows);
    return new ImmutableRunResult(
        runId, settle(staged), time.get(), plan, publishing(), differences);
  }

  private static boolean anyFailed(List<ImmutableTaskResult> results) {
    return results.stream().anyMatch(result -> result.status() == TaskResult.Status.FAILED);
  }

  /** Once it has begun, no interrupt stops it. A failure is that of the step which it is about. */
  private void publish() {
    try {
      for (Draft.Staged staged : draft.effects()) {
        current = staged.step();
        staged.effect().check();
      }
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("The run was interrupted.");
      }
      begun = true;
      Uninterrupted.run(this::publishInOrder);
      for (Draft.Staged upkeep : draft.end()) {
        current = upkeep.step();
        new Cancellation().runUpkeep(steps.get(current), upkeep.effect()::publish);
      }
    } catch (RuntimeException e) {
      TealrunException error = Failures.of(e);
      failure =
          Optional.of(Secrets.mask(error.withMessage(error.getMessage() + " " + consequence(), e)));
    }
  }

  private void publishInOrder() {
    while (!draft.effects().isEmpty()) {
      current = draft.effects().element().step();
      draft.publishNext();
    }
  }

  private Publishing publishing() {
    if (draft.isDry()) {
      return Publishing.DRY_RUN;
    } else if (!begun) {
      return Publishing.NOT_PUBLISHED;
    }
    return draft.effects().isEmpty() ? Publishing.PUBLISHED : Publishing.PARTLY_PUBLISHED;
  }

  private String consequence() {
    return switch (publishing()) {
      case PUBLISHED, EACH_TASK ->
          "All that the run wrote is published. --resume does the upkeep that is left.";
      case PARTLY_PUBLISHED ->
          "Publishing stopped at this task. Complete it with --resume, or take it back with undo.";
      case NOT_PUBLISHED, DRY_RUN -> "Nothing was published.";
    };
  }

  /**
   * Drops the connection's temporary tables that hold rows which will never be published. Whatever
   * else holds such values refuses to be used; a variable that was reset would pass for NULL.
   */
  private void dropUnpublishedRows() {
    for (CatalogEntry.TemporaryTable table :
        sessions.catalog().all(CatalogEntry.TemporaryTable.class).values()) {
      // A dotted name may be that of a table in an attached file.
      if (table.reads().restsOnUnpublished(draft) && !table.name().contains(".")) {
        try (LakehouseSession session = sessions.open(Optional.empty())) {
          session.runShared(
              new Statement(
                      "the end of the run",
                      1,
                      "DROP TABLE IF EXISTS temp." + identifier(table.name()))
                  .parsed());
        } catch (TealrunException e) {
          LoggerFactory.getLogger(Publication.class).debug("Cannot drop {}", table.name(), e);
        }
      }
    }
  }

  /** The steps' results, with the versions that their commits have in the tables. */
  private List<TaskResult> settle(List<ImmutableTaskResult> staged) {
    Set<Integer> unpublished =
        draft.effects().stream()
            .filter(left -> left.effect() instanceof Draft.Write)
            .map(Draft.Staged::step)
            .collect(toSet());
    List<TaskResult> results = new ArrayList<>();
    for (ImmutableTaskResult result : staged) {
      int position = results.size();
      ImmutableTaskResult settled =
          result.atVersion(
              sessions.lakehouse().publishedVersion(steps.get(position).table(), result.version()));
      if (failure.isPresent() && position == current) {
        settled = settled.failed(failure.get());
      } else if (unpublished.contains(position) && result.status() == TaskResult.Status.SUCCEEDED) {
        settled = settled.noting("it was not published");
      }
      results.add(settled);
    }
    return results;
  }
}
