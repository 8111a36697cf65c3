package io.tealrun.internal.config;

import io.tealrun.Task;
import java.util.List;
import java.util.function.Function;

/**
 * How a pipeline file spells one kind of task.
 *
 * @param kind the key that starts such a task, as {@code sql} does in {@code - sql: sales}
 * @param options the keys that may go with it, besides {@code params} and {@code timeout}
 */
public record TaskSyntax(String kind, List<String> options, Function<TaskEntry, Task> reader) {}
