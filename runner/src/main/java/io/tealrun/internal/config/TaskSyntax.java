package io.tealrun.internal.config;

import io.tealrun.Task;
import java.util.List;
import java.util.ServiceLoader;

/** How a pipeline file spells one kind of task. Modules add kinds through {@link ServiceLoader}. */
public interface TaskSyntax {
  /** Those on the class path, the built-in ones among them. */
  List<TaskSyntax> ALL =
      ServiceLoader.load(TaskSyntax.class, TaskSyntax.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** The keys that start such a task, as {@code sql} does in {@code - sql: sales}. */
  List<String> names();

  /** The keys that may go with one of those, besides {@code params} and {@code timeout}. */
  List<String> options(String name);

  Task read(TaskEntry entry);
}
