package io.tealrun.internal.tasks;

import io.tealrun.JavaTask;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** Turns a Java task's source into a task. */
public final class JavaCompilation {
  private JavaCompilation() {}

  /** None of the file's code runs until the task does, each time on a new instance. */
  public static JavaTask compile(TaskFile file) {
    // Asked here because a trimmed runtime cannot even load a class that names javax.tools.
    if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
      throw new TealrunException(
          file.name()
              + " cannot be compiled: this Java runtime has no compiler. Run on a JDK, or pass the task as an instance from code.");
    }
    ClassLoader application = ApplicationClassPath.loader();
    Set<Path> classPath = ApplicationClassPath.of(application);
    try {
      return BytecodeCache.get(file, classPath, () -> InMemoryCompiler.compile(file, classPath))
          .load(application, file.name());
    } catch (IOException | ClassNotFoundException | LinkageError e) {
      throw new TealrunException(file.name() + " cannot be compiled and loaded: " + e, e);
    }
  }
}
