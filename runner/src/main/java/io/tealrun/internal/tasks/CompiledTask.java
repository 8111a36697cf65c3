package io.tealrun.internal.tasks;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tealrun.JavaTask;
import io.tealrun.Outcome;
import io.tealrun.TaskContext;
import io.tealrun.TealrunException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;

/** A task class, which is initialized and instantiated only when it is run. */
record CompiledTask(Constructor<? extends JavaTask> constructor) implements JavaTask {
  /** The one task among a file's classes: the public one, if there are several. */
  static CompiledTask among(List<Class<?>> classes, String fileName) {
    List<Class<?>> tasks = classes.stream().filter(CompiledTask::isTask).toList();
    List<Class<?>> exposed =
        tasks.stream().filter(type -> Modifier.isPublic(type.getModifiers())).toList();
    List<Class<?>> candidates = exposed.isEmpty() ? tasks : exposed;
    if (candidates.isEmpty()) {
      throw new TealrunException(fileName + " has no top-level class that implements JavaTask.");
    }
    String names = candidates.stream().map(Class::getSimpleName).collect(joining(", "));
    if (candidates.size() > 1) {
      throw new TealrunException(
          fileName + " has several tasks: " + names + ". Make exactly one of them public.");
    }
    try {
      var constructor = candidates.get(0).asSubclass(JavaTask.class).getDeclaredConstructor();
      constructor.setAccessible(true);
      return new CompiledTask(constructor);
    } catch (NoSuchMethodException e) {
      throw new TealrunException(
          fileName
              + ": "
              + names
              + " needs a constructor without parameters. A task gets its arguments from task.args().",
          e);
    }
  }

  private static boolean isTask(Class<?> type) {
    return JavaTask.class.isAssignableFrom(type)
        && type.getEnclosingClass() == null
        && !Modifier.isAbstract(type.getModifiers());
  }

  @Override
  public Outcome run(TaskContext task) throws Exception {
    return instantiate().run(task);
  }

  private JavaTask instantiate() throws ReflectiveOperationException {
    try {
      return constructor.newInstance();
    } catch (InvocationTargetException | LinkageError e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new TealrunException(
          constructor.getDeclaringClass().getSimpleName() + " could not be created: " + cause,
          cause);
    }
  }
}
