package io.tealrun.internal.config;

import io.tealrun.internal.util.Services;
import java.util.List;

/** The service through which a module adds kinds of task to pipeline files. */
public interface TaskSyntaxProvider {
  /** Those on the class path, the built-in ones among them. */
  List<TaskSyntaxProvider> ALL = Services.load(TaskSyntaxProvider.class);

  List<TaskSyntax> syntax();
}
