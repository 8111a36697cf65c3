package io.tealrun.internal.run;

import static java.util.stream.Collectors.toSet;

import io.tealrun.CancelledException;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.result.ImmutableTaskResult;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.util.Uninterrupted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Publishes a run's {@link Draft} once all its steps have passed, and says what became of each. */
final class Publication {
  private final Draft draft;
  private final Lakehouse lakehouse;
  private final List<Step> steps;

  /** The step whose effect is being published. */
  private volatile int current;

  private boolean begun;
  private Optional<TealrunException> failure = Optional.empty();

  /** {@code lakehouse} is as the run sees it. */
  Publication(Draft draft, Lakehouse lakehouse, List<Step> steps) {
    this.draft = draft;
    this.lakehouse = lakehouse;
    this.steps = steps;
  }

  /** Once it has begun, no interrupt stops it. A failure is that of the step which it is about. */
  void publish() {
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
        upkeep.effect().publish();
      }
    } catch (RuntimeException e) {
      TealrunException error =
          e instanceof TealrunException known ? known : new TealrunException(e.toString(), e);
      failure =
          Optional.of(Secrets.mask(error.withMessage(error.getMessage() + " " + consequence(), e)));
    }
  }

  private void publishInOrder() {
    while (!draft.effects().isEmpty()) {
      Draft.Staged next = draft.effects().element();
      current = next.step();
      next.effect().publish();
      draft.effects().remove();
    }
  }

  private String consequence() {
    if (!begun) {
      return "Nothing was published.";
    }
    return draft.effects().isEmpty()
        ? "All that the run wrote is published."
        : "Publishing stopped at this task. Complete it with --resume, or take it back with undo.";
  }

  /** The steps' results, with the versions that their commits have in the tables. */
  List<TaskResult> settle(List<ImmutableTaskResult> staged) {
    Set<Integer> unpublished = draft.effects().stream().map(Draft.Staged::step).collect(toSet());
    List<TaskResult> results = new ArrayList<>();
    for (ImmutableTaskResult result : staged) {
      int position = results.size();
      Step step = steps.get(position);
      ImmutableTaskResult settled =
          result.atVersion(lakehouse.publishedVersion(step.table(), result.version()));
      if (failure.isPresent() && position == current) {
        settled = settled.failed(failure.get());
      } else if (unpublished.contains(position)
          && result.status() == TaskResult.Status.SUCCEEDED
          && !draft.isDry()
          && !step.preparesSession()) {
        settled = settled.noting("it was not published");
      }
      results.add(settled);
    }
    return results;
  }
}
