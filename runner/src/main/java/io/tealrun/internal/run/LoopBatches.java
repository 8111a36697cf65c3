package io.tealrun.internal.run;

import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.BatchOwners;
import io.tealrun.internal.write.TaskNames;
import io.tealrun.internal.write.WriteRequest;
import java.util.Map;
import java.util.Optional;

/**
 * The batches of a Java task in a loop. They go by the name that the task would have without the
 * loop, so that they load once either way. No plan can tell whether their ids hold the loop's
 * values, so that is checked as they are written.
 */
final class LoopBatches {
  private static final String TASK_ALONE = "batchTask";

  private LoopBatches() {}

  /** The author for the code of a task that is part of a loop. */
  static Author inLoop(Author author) {
    return author.noting(Map.of(TASK_ALONE, TaskNames.withoutValues(author.task())));
  }

  /** The author by whose name a batch goes. */
  static Author alone(Author author) {
    return author.noting(
        Map.of(Author.TASK, author.notes().getOrDefault(TASK_ALONE, author.task())));
  }

  /** Throws if a write was skipped because another iteration of this run has taken its batch id. */
  static WriteResult checked(WriteResult result, WriteRequest write, Lakehouse lakehouse) {
    Map<String, String> notes = write.author().notes();
    if (result.committed() || write.batch().isEmpty() || !notes.containsKey(TASK_ALONE)) {
      return result;
    }
    Optional<String> other =
        lakehouse
            .table(write.table())
            .latest()
            .flatMap(latest -> BatchOwners.loadOf(write.batch().get(), latest))
            .filter(
                commit ->
                    commit.parameter(Author.RUN).equals(Optional.ofNullable(notes.get(Author.RUN))))
            .flatMap(commit -> commit.parameter(Author.TASK))
            .filter(task -> !task.equals(write.author().task()));
    if (other.isPresent()) {
      throw new TealrunException(
          "%s has loaded %s under the same batch id, so these rows would be skipped. Put each value of for_each in the batchId."
              .formatted(other.get(), write.table()));
    }
    return result;
  }
}
