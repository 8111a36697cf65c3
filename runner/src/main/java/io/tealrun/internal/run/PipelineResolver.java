package io.tealrun.internal.run;

import io.tealrun.ForEachTask;
import io.tealrun.InvalidPipelineException;
import io.tealrun.OptimizeTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import io.tealrun.Publish;
import io.tealrun.RefreshTask;
import io.tealrun.SparkCluster;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.VacuumTask;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.config.FileParameters;
import io.tealrun.internal.config.PipelineSource;
import io.tealrun.internal.tasks.TaskFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Resolves a pipeline's tasks into steps, with its scripts and child pipelines laid out flat, so
 * that every mistake that can be found early is.
 */
final class PipelineResolver {
  private static final int MAX_CHILDREN = 1000;
  private static final int MAX_STEPS = 100_000;

  /**
   * A pipeline's steps.
   *
   * @param turns the iteration of each position that is part of a loop
   * @param listedBy the name of the pipeline or child that lists each position, if it has one
   */
  record Steps(
      List<Step> all,
      Map<Integer, Loop.Turn> turns,
      Map<Integer, String> listedBy,
      TaskFolder folder) {}

  private final Sessions sessions;
  private final TaskFolder folder;
  private final Progress progress;
  private final ScriptPlanner scripts;
  private final SparkEngines engines;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Integer> timesNamed = new HashMap<>();
  private final Map<Integer, Loop.Turn> turns = new HashMap<>();
  private final Map<Integer, String> listedBy = new HashMap<>();
  private final Map<TableName, String> namedAfter = new HashMap<>();
  private int children;
  private boolean publishesAtEnd;

  private PipelineResolver(
      Sessions sessions,
      TaskFolder folder,
      Progress progress,
      ScriptPlanner scripts,
      SparkEngines engines) {
    this.sessions = sessions;
    this.folder = folder;
    this.progress = progress;
    this.scripts = scripts;
    this.engines = engines;
  }

  static Steps steps(
      Pipeline pipeline,
      Sessions sessions,
      TaskFolder folder,
      Progress progress,
      SparkEngines engines) {
    try (var scripts = new ScriptPlanner(sessions)) {
      var resolver = new PipelineResolver(sessions, folder, progress, scripts, engines);
      resolver.publishesAtEnd = pipeline.publish() == Publish.AT_END;
      Scope scope = Scope.of(pipeline, sessions);
      resolver.addTasks(scope, folder).checkGiven(scope);
      if (resolver.publishesAtEnd || sessions.lakehouse().isDryRun()) {
        PipelineChecks.checkStageable(resolver.steps);
      }
      return new Steps(
          List.copyOf(resolver.steps),
          Map.copyOf(resolver.turns),
          Map.copyOf(resolver.listedBy),
          folder);
    } catch (TealrunException e) {
      throw new InvalidPipelineException(String.valueOf(e.getMessage()), e);
    }
  }

  private ParameterNames addTasks(Scope scope, TaskFolder files) {
    var all = new ParameterNames();
    if (scope.pipeline().params() instanceof FileParameters file) {
      all.add(file);
    }
    scope.pipeline().tasks().stream()
        .filter(PipelineResolver::keepsItsName)
        .forEach(task -> timesNamed.put(scope.prefix() + task.name(), 1));
    for (Task task : scope.pipeline().tasks()) {
      all.add(addTask(task, scope, files));
    }
    return all;
  }

  /** Other tasks of one name are told apart by a number. */
  private static boolean keepsItsName(Task task) {
    return !(task instanceof PipelineTask
        || task instanceof VacuumTask
        || task instanceof OptimizeTask
        || task instanceof RefreshTask
        || task instanceof ForEachTask);
  }

  private ParameterNames addTask(Task task, Scope scope, TaskFolder files) {
    if (task instanceof ForEachTask loop) {
      return addLoop(loop, scope, files);
    }
    var resolver = new TaskResolver(this, scope, files, task);
    TaskType.dispatch(task, resolver);
    resolver.parameterNames().checkOwn(task, scope);
    if (children > MAX_CHILDREN || steps.size() > MAX_STEPS) {
      throw new TealrunException(
          "The pipeline is over the limit of %s child pipelines or %s tasks in all. Run it in parts."
              .formatted(MAX_CHILDREN, MAX_STEPS));
    }
    return resolver.parameterNames();
  }

  private ParameterNames addLoop(ForEachTask task, Scope scope, TaskFolder files) {
    String name = scope.fullName(task.name());
    var loop = new Loop(name, task);
    var names = new ParameterNames();
    for (ForEachTask.Iteration iteration : task.iterations()) {
      Scope inner = scope.iterating(loop, iteration);
      if (keepsItsName(iteration.task())) {
        timesNamed.put(inner.fullName(iteration.task().name()), 1);
      }
      names.add(addTask(iteration.task(), inner, loop.caching(files)));
    }
    names.checkLoop(task, name);
    return names;
  }

  void add(Step step, Scope scope) {
    scope.turn().ifPresent(turn -> turns.put(steps.size(), turn));
    scope.pipeline().name().ifPresent(name -> listedBy.put(steps.size(), name));
    steps.add(step);
  }

  ParameterNames addChild(PipelineTask task, Scope scope) {
    children++;
    PipelineSource child =
        PipelineSource.loadChild(scope.path(task.file()), task, scope.passedOnBy(task));
    if (child.pipeline().publish() == Publish.AT_END && !publishesAtEnd) {
      throw new TealrunException(
          task.file()
              + " has publish: at_end, but the pipeline that runs it does not. A run is published in one way, so give that one the same.");
    }
    Scope inner = scope.enter(task, distinct(task.name(), scope), child, sessions);
    if (child.settings().isEmpty()) {
      return addTasks(inner, folder);
    }
    try (TaskFolder own = child.settings().get().taskFolder(sessions.lakehouse())) {
      return addTasks(inner, own);
    }
  }

  /** The second of a name is {@code name__2}. */
  String distinct(String name, Scope scope) {
    int times = timesNamed.merge(scope.fullName(name), 1, Integer::sum);
    return times == 1 ? name : distinct(name + "__" + times, scope);
  }

  /** Files of one name in two folders are more likely two tables than two writes to one. */
  void checkOneFolder(TableName table, String task) {
    String other = namedAfter.computeIfAbsent(table, unused -> task);
    if (!folderOf(other).equals(folderOf(task))) {
      throw new TealrunException(
          "%s and %s would both write %s, since a folder is no part of a table's name. Give each task its table."
              .formatted(other, task, table));
    }
  }

  private static String folderOf(String task) {
    return task.substring(0, task.lastIndexOf('/') + 1);
  }

  Sessions sessions() {
    return sessions;
  }

  Progress progress() {
    return progress;
  }

  SparkEngine spark(SparkCluster cluster) {
    return engines.of(cluster, sessions);
  }

  ScriptPlanner scripts() {
    return scripts;
  }
}
