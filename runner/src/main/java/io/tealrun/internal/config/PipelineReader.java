package io.tealrun.internal.config;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.ForEachTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import io.tealrun.Publish;
import io.tealrun.Task;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds from a pipeline file the same task values that the Java API builds. */
final class PipelineReader {
  private static final Pattern PARAM_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private static final Map<String, Publish> PUBLISH =
      new TreeMap<>(Map.of("each_task", Publish.EACH_TASK, "at_end", Publish.AT_END));

  private final Map<String, @Nullable Object> given = new LinkedHashMap<>();
  private final PipelineSource.Inherited inherited;
  private final Set<String> declared = new HashSet<>();
  private Interpolation interpolation = new Interpolation();

  /** The given parameters win over all of those in the file. */
  PipelineReader(Map<String, String> given, PipelineSource.Inherited inherited) {
    this.inherited = inherited;
    given.forEach(
        (name, text) -> {
          YamlValue value = YamlSource.argument(name, text);
          checkParamName(name, value);
          this.given.put(name, value.parameter());
        });
  }

  /** A {@code packaged} file is part of an application, and its data is not beside it. */
  PipelineSource read(Path file, boolean packaged) {
    Path absolute = file.toAbsolutePath().normalize();
    Path folder = requireNonNullElse(absolute.getParent(), absolute);
    String name = requireNonNullElse(folder.getFileName(), "") + "/" + absolute.getFileName();
    if (name.toLowerCase(Locale.ROOT).endsWith(".sql")) {
      Pipeline script = Pipeline.of(List.of(Task.script(absolute).withParams(given)));
      return new PipelineSource(
          (packaged ? script : script.baseFolder(folder)).named(name), Optional.empty());
    }
    return pipeline(YamlSource.read(file, packaged), absolute, folder, name, packaged);
  }

  private PipelineSource pipeline(
      YamlValue root, Path path, Path folder, String defaultName, boolean packaged) {
    root.map()
        .allowOnly(
            concat(
                List.of("name", "tasks", "params", "properties", "publish", "notify", "spark"),
                ConnectionSettings.KEYS));
    Map<String, @Nullable Object> params = params(root.map());
    interpolation = interpolation.with(inherited.defaults()).with(params);
    YamlMap file = root.using(interpolation.with(inherited.overrides())).map();
    var settings = new ConnectionSettings(file, folder);
    var owner = new PipelineTask.Parent(path, SharedSettings.of(settings), packaged);
    YamlValue tasks = file.require("tasks", "List them as in '- sql: sales'.");
    List<Task> read = tasks.list().stream().map(item -> task(item, owner)).toList();
    if (read.isEmpty()) {
      throw tasks.mustBe("a list of at least one task");
    }
    String name = file.get("name").map(YamlValue::text).orElse(defaultName);
    Pipeline pipeline = Pipeline.of(read).named(name);
    pipeline = packaged ? pipeline : pipeline.baseFolder(folder);
    pipeline = file.set(pipeline, "spark", SparkReader::read, Pipeline::spark);
    pipeline = file.set(pipeline, "publish", value -> value.choice(PUBLISH), Pipeline::publish);
    for (Map.Entry<String, String> property :
        file.get("properties").map(WriteOptionsReader::properties).orElse(Map.of()).entrySet()) {
      pipeline = pipeline.property(property.getKey(), property.getValue());
    }
    pipeline = file.set(pipeline, "notify", targets -> targets, NotifyReader::read);
    var parameters = new FileParameters(params, declared, interpolation.used(), given.keySet());
    return new PipelineSource(pipeline.withParams(parameters), Optional.of(settings));
  }

  private Task task(YamlValue value, PipelineTask.Parent owner) {
    Map<String, @Nullable Object> params = params(value.map());
    Interpolation own = interpolation.with(params).with(inherited.overrides());
    Optional<YamlValue> loop = value.using(own).map().get(ForEachReader.KEY);
    if (loop.isEmpty()) {
      return task(value.using(own), params, owner);
    }
    Map<String, @Nullable Object> outside = new HashMap<>(given);
    outside.putAll(inherited.overrides());
    ForEachTask read =
        ForEachReader.read(
            loop.get(), outside, own, each -> task(value.using(each), params, owner));
    declared.addAll(read.names());
    return read;
  }

  private static Task task(
      YamlValue value, Map<String, @Nullable Object> params, PipelineTask.Parent owner) {
    YamlMap task = value.map();
    Map<String, TaskSyntax> kinds = new LinkedHashMap<>();
    Set<String> keys = new LinkedHashSet<>();
    for (TaskSyntaxProvider provider : TaskSyntaxProvider.ALL) {
      for (TaskSyntax syntax : provider.syntax()) {
        kinds.put(syntax.kind(), syntax);
        keys.add(syntax.kind());
        keys.addAll(concat(syntax.options(), TaskEntry.COMMON_KEYS));
      }
    }
    List<String> named =
        kinds.keySet().stream().filter(name -> task.get(name).isPresent()).toList();
    if (named.size() != 1) {
      task.allowOnly(List.copyOf(keys));
      throw value.error(
          "A task needs exactly one of "
              + String.join(", ", kinds.keySet())
              + ". Start each task with '- '.");
    }
    String kind = named.get(0);
    TaskSyntax syntax = Objects.requireNonNull(kinds.get(kind));
    var entry = new TaskEntry(kind, task, owner);
    List<String> own =
        Stream.of(List.of(kind), syntax.options(), TaskEntry.COMMON_KEYS)
            .flatMap(List::stream)
            .toList();
    task.without(List.copyOf(keys)).allowOnly(own);
    entry.allowOnly(
        syntax.options(), key -> "'" + key + "' does not apply to a " + kind + " task.");
    Task read = value.locating(() -> syntax.reader().apply(entry)).withParams(params);
    return task.set(read, "timeout", YamlValue::duration, Task::timeout);
  }

  private Map<String, @Nullable Object> params(YamlMap owner) {
    Map<String, @Nullable Object> params = new LinkedHashMap<>();
    Optional<YamlMap> stated = owner.get("params").map(YamlValue::map);
    stated.ifPresent(map -> map.forEach((name, value) -> params.put(name, param(name, value))));
    declared.addAll(params.keySet());
    params.putAll(given);
    return params;
  }

  private @Nullable Object param(String name, YamlValue value) {
    checkParamName(name, value);
    Object typed = value.parameter();
    if (typed instanceof String text && name.equals(interpolation.soleParameter(text))) {
      throw value.error(
          "A parameter's value is taken as written, so this would be the text %s. Remove it: tasks and child pipelines get the parameters of the file that lists them."
              .formatted(text));
    }
    return typed;
  }

  private static void checkParamName(String name, YamlValue value) {
    if (!PARAM_NAME.matcher(name).matches()) {
      throw value.error(
          "'" + name + "' is not a parameter name. Use letters, digits and '_', without '$'.");
    }
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
