package io.tealrun.internal.run;

import static java.util.stream.Collectors.joining;

import io.tealrun.ForEachTask;
import io.tealrun.NestedTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import io.tealrun.ScriptTask;
import io.tealrun.SparkCluster;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.config.ConnectionSettings;
import io.tealrun.internal.config.PipelineSource;
import io.tealrun.internal.config.SharedSettings;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.Descriptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names, parameters and settings that apply to one pipeline, which may be the child of others.
 *
 * @param prefix what its tasks' names start with
 * @param suffix what they end with, in an iteration of a task
 * @param turn the iteration that they are part of, also through a child pipeline
 * @param defaults the parameters that its own override
 * @param overrides the parameters that override its own
 * @param timeout for tasks that have none
 * @param files the pipeline files that led here, outermost first
 * @param settings what those files say of where data is
 * @param properties those of the tables that it creates, with those of the pipelines around it
 * @param spark its own cluster, or that of the nearest pipeline around it
 */
record Scope(
    Pipeline pipeline,
    String prefix,
    String suffix,
    Optional<Loop.Turn> turn,
    Map<String, @Nullable Object> defaults,
    Map<String, @Nullable Object> overrides,
    Optional<Duration> timeout,
    List<Path> files,
    Map<String, String> settings,
    Map<String, String> properties,
    Optional<SparkCluster> spark) {
  private static final int MAX_DEPTH = 20;

  static Scope of(Pipeline pipeline, Sessions sessions) {
    return new Scope(
        pipeline,
        "",
        "",
        Optional.empty(),
        new LinkedHashMap<>(sessions.lakehouse().parameters()),
        Map.of(),
        Optional.empty(),
        List.of(),
        Map.of(),
        propertiesOf(pipeline, Map.of()),
        pipeline.spark());
  }

  private static Map<String, String> propertiesOf(
      Pipeline pipeline, Map<String, String> inherited) {
    Descriptions.refuseSecrets(pipeline.properties());
    Map<String, String> all = new HashMap<>(inherited);
    all.putAll(TableProperties.validated(pipeline.properties()));
    return all;
  }

  /** The scope of the tasks of {@code child}, which {@code task} runs under {@code name}. */
  Scope enter(PipelineTask task, String name, PipelineSource child, Sessions sessions) {
    Map<String, String> stated = new HashMap<>(settings);
    task.parent().ifPresent(parent -> stated.putAll(parent.settings()));
    child.settings().ifPresent(own -> checkSettings(path(task.file()), own, stated, sessions));
    PipelineSource.Inherited inherited = passedOnBy(task);
    return new Scope(
        child.pipeline(),
        fullName(name) + "/",
        "",
        turn,
        inherited.defaults(),
        inherited.overrides(),
        task.timeout().or(() -> timeout),
        chainTo(task),
        stated,
        propertiesOf(child.pipeline(), properties),
        child.pipeline().spark().or(() -> spark));
  }

  /** The scope of one iteration of a task, whose values override all parameters. */
  Scope iterating(Loop loop, ForEachTask.Iteration iteration) {
    Loop.Turn next = turn.map(Loop.Turn::outermost).orElse(loop).nextTurn();
    return new Scope(
        pipeline,
        prefix,
        suffix + loop.suffix(iteration),
        Optional.of(next),
        defaults,
        merged(List.of(overrides, iteration.values())),
        timeout,
        files,
        settings,
        properties,
        spark);
  }

  /** What the run calls a task of this name. */
  String fullName(String name) {
    return prefix + name + suffix;
  }

  PipelineSource.Inherited passedOnBy(PipelineTask task) {
    return new PipelineSource.Inherited(shared(), merged(List.of(task.params(), overrides)));
  }

  /** The parameters that a task's own override. */
  Map<String, @Nullable Object> shared() {
    return merged(List.of(defaults, pipeline.params()));
  }

  private List<Path> chainTo(PipelineTask task) {
    List<Path> chain = new ArrayList<>(files);
    if (chain.isEmpty()) {
      task.parent().ifPresent(parent -> chain.add(real(parent.file())));
    }
    Path file = real(path(task.file()));
    boolean cycle = chain.contains(file);
    chain.add(file);
    if (cycle || chain.size() > MAX_DEPTH) {
      Path start = chain.get(0).resolveSibling("");
      throw new TealrunException(
          (cycle
                  ? "Pipelines run each other in a cycle: "
                  : "Pipelines are nested more than " + MAX_DEPTH + " deep: ")
              + chain.stream()
                  .map(link -> link.startsWith(start) ? start.relativize(link) : link)
                  .map(Path::toString)
                  .collect(joining(" -> ")));
    }
    return chain;
  }

  /** A child that repeats its parent's file follows whatever overrides that file. */
  private static void checkSettings(
      Path file, ConnectionSettings child, Map<String, String> stated, Sessions sessions) {
    Map<String, String> expected = new HashMap<>(SharedSettings.of(sessions));
    expected.putAll(stated);
    SharedSettings.of(child)
        .forEach(
            (key, value) -> {
              if (!value.equals(expected.get(key))) {
                throw new TealrunException(
                    file
                        + " has "
                        + key
                        + " "
                        + value
                        + ", but the pipeline that runs it has "
                        + expected.getOrDefault(key, "none")
                        + ". They share one connection: make them agree, or run it by itself.");
              }
            });
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw new TealrunException("Cannot read " + file + ": " + e, e);
    }
  }

  Path path(Path file) {
    return pipeline
        .baseFolder()
        .filter(base -> !file.isAbsolute())
        .map(base -> base.resolve(file))
        .orElse(file)
        .toAbsolutePath()
        .normalize();
  }

  Map<String, @Nullable Object> params(Task task) {
    return merged(List.of(defaults, pipeline.params(), task.params(), overrides));
  }

  /** A task, or a statement of it, as the run knows it. */
  Task named(String name, Task task) {
    if (fullName(name).equals(task.name())) {
      return task;
    }
    return new NestedTask(
        fullName(name), task.timeout().or(() -> timeout).map(task::timeout).orElse(task));
  }

  Author author(Task task) {
    return authorOf(task, pipeline.baseFolder()).creatingTablesWith(properties);
  }

  /**
   * In a run's names, a subfolder looks like a child pipeline, so it is noted by itself. A script
   * serves as the folder of its statements, which are named only for their tables.
   */
  static Author authorOf(Task task, Optional<Path> baseFolder) {
    Task listed = task instanceof NestedTask nested ? nested.source() : task;
    String folder =
        listed instanceof ScriptTask
            ? listed.name() + "/"
            : listed.name().substring(0, listed.name().lastIndexOf('/') + 1);
    return Author.ofTask(task.name(), baseFolder)
        .noting(folder.isEmpty() ? Map.of() : Map.of(Author.TASK_FOLDER, folder));
  }

  private static Map<String, @Nullable Object> merged(
      List<Map<String, @Nullable Object>> weakestFirst) {
    Map<String, @Nullable Object> params = new LinkedHashMap<>();
    weakestFirst.forEach(params::putAll);
    return Collections.unmodifiableMap(params);
  }
}
