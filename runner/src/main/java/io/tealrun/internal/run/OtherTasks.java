package io.tealrun.internal.run;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.BatchOrigin;
import io.tealrun.internal.write.BatchOwners;
import io.tealrun.internal.write.Follower;
import io.tealrun.internal.write.TaskNames;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tasks that a pipeline lists beside one step. A table knows what a task has taken by its name,
 * and a name that is still listed is not one that this step has had.
 */
record OtherTasks(ResolvedPipeline pipeline, int position) {
  /** The write, which does not load a batch that it has loaded under an earlier name. */
  WriteRequest guard(WriteRequest write) {
    checkNotListed(write);
    Author author = write.author().noting(Follower.notes(write.options()));
    if (write.batch().isEmpty()) {
      return write.from(author);
    }
    var origin =
        new BatchOrigin(
            pipelineName(),
            new WriteDefinition(step().request().orElse(write)).sql() + step().sourceDefinition(),
            step().runsCode() ? ".java" : ".sql",
            pipeline.folder()::has);
    return write
        .from(author.noting(origin.notes()))
        .skippedIf(
            table ->
                new BatchOwners(write, table)
                    .whyNeedless(origin, task -> loadsBatches(task, write.table())));
  }

  /** Two tasks would otherwise take each other's batches and offsets for their own. */
  private void checkNotListed(WriteRequest write) {
    String own = TaskNames.family(step().ownName());
    for (String former : write.options().renamedFrom()) {
      if (pipeline.steps().stream()
          .filter(other -> other.table().equals(Optional.of(write.table())))
          .map(Step::ownName)
          .anyMatch(
              other -> TaskNames.means(former, other) && !TaskNames.family(other).equals(own))) {
        throw new QueryException(
            "It has renamed_from: %1$s, but the pipeline still has a task %1$s that writes %2$s. Give that task another name, or remove renamed_from."
                .formatted(former, write.table()));
      }
    }
  }

  private boolean loadsBatches(String task, TableName table) {
    return writersOf(Optional.of(table))
        .mapToObj(pipeline.steps()::get)
        .flatMap(
            other ->
                other.runsCode()
                    ? Stream.of(TaskNames.withoutValues(other.name()))
                    : other.request().flatMap(BatchOwners::nameOf).stream())
        .anyMatch(task::equalsIgnoreCase);
  }

  Follower follower(Author author) {
    Optional<String> sql =
        step()
            .request()
            .map(
                write ->
                    new WriteDefinition(write).sql()
                        + pipeline.lineages().get(position).definitions());
    boolean standsAlone =
        pipeline.steps().subList(0, position + 1).stream()
            .noneMatch(step -> step.preparesSession() || step.runsCode());
    return new Follower(
        author,
        sql,
        pipelineName().filter(name -> standsAlone),
        this::followsChanges,
        this::successorsOf);
  }

  private boolean followsChanges(String task) {
    String family = TaskNames.family(task);
    return writersOf(step().table())
        .filter(other -> TaskNames.family(pipeline.steps().get(other).ownName()).equals(family))
        .anyMatch(
            other -> pipeline.steps().get(other).mayFollowChanges(pipeline.lineages().get(other)));
  }

  /** The tasks that say that they have had a name, and follow changes into this step's table. */
  private List<String> successorsOf(String task) {
    return writersOf(step().table())
        .filter(
            other -> pipeline.steps().get(other).mayFollowChanges(pipeline.lineages().get(other)))
        .mapToObj(pipeline.steps()::get)
        .filter(
            other ->
                other
                    .options()
                    .filter(options -> TaskNames.anyMeans(options.renamedFrom(), task))
                    .isPresent())
        .map(Step::ownName)
        .toList();
  }

  /** The positions of the steps that may write a table, or any table if it is not known. */
  private IntStream writersOf(Optional<TableName> table) {
    return IntStream.range(0, pipeline.steps().size())
        .filter(
            other -> {
              Step step = pipeline.steps().get(other);
              return table.isEmpty() || step.runsCode() || step.table().equals(table);
            });
  }

  private Optional<String> pipelineName() {
    return Optional.ofNullable(pipeline.listedBy().get(position));
  }

  private Step step() {
    return pipeline.steps().get(position);
  }
}
