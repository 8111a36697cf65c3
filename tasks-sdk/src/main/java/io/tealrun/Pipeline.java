package io.tealrun;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in order, with the parameters they share. Immutable.
 *
 * @param baseFolder where relative file paths in SQL start; when empty, the working folder
 * @param name tells its runs from other pipelines' in the same schema, so that one can be resumed
 */
public record Pipeline(
    List<Task> tasks,
    Map<String, @Nullable Object> params,
    Optional<Path> baseFolder,
    Optional<String> name,
    List<Webhook> webhooks) {
  public Pipeline {
    webhooks = List.copyOf(webhooks);
    tasks = List.copyOf(tasks);
    params = TaskValues.copyOf(params);
  }

  public static Pipeline of(List<? extends Task> tasks) {
    return new Pipeline(
        List.copyOf(tasks), Map.of(), Optional.empty(), Optional.empty(), List.of());
  }

  /** Posts each run's result to a webhook. A failed notice does not change the result. */
  public Pipeline notifying(Webhook webhook) {
    return new Pipeline(
        tasks,
        params,
        baseFolder,
        name,
        Stream.concat(webhooks.stream(), Stream.of(webhook)).toList());
  }

  /** Names the pipeline. Each run is then recorded in the lakehouse until it has succeeded. */
  public Pipeline named(String newName) {
    return new Pipeline(tasks, params, baseFolder, Optional.of(newName), webhooks);
  }

  /** Gives {@code $name} a value for every task that does not set its own. */
  public Pipeline param(String name, @Nullable Object value) {
    return new Pipeline(
        tasks, TaskValues.with(params, name, value), baseFolder, this.name, webhooks);
  }

  /** Starts relative file paths in SQL at {@code folder}. */
  public Pipeline baseFolder(Path folder) {
    return new Pipeline(
        tasks, params, Optional.of(folder.toAbsolutePath().normalize()), name, webhooks);
  }
}
