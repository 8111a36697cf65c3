package io.tealrun.internal.config;

import static java.util.stream.Collectors.joining;

import io.tealrun.CodeTask;
import io.tealrun.InvalidPipelineException;
import io.tealrun.LoadTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import io.tealrun.RegisterTask;
import io.tealrun.ScriptTask;
import io.tealrun.Source;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.Webhook;
import io.tealrun.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds from a pipeline file the same task values that the Java API builds. */
public final class PipelineReader {
  private static final List<String> FILE_KEYS =
      concat(List.of("name", "tasks", "params", "notify"), ConnectionSettings.KEYS);
  private static final Pattern PARAM_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  /** A kind of task: the key that names it, its other keys, and how to build it. */
  private record Kind(String key, List<String> options, Function<YamlMap, Task> reader) {
    List<String> keys() {
      return concat(List.of(key), options);
    }
  }

  private final List<Kind> kinds =
      List.of(
          new Kind(
              "sql",
              concat(WriteOptionsReader.KEYS, List.of("table", "inputs", "params", "timeout")),
              this::sqlTask),
          new Kind("java", List.of("args", "params", "timeout"), this::javaTask),
          new Kind(
              "export",
              ExportReader.KEYS,
              task -> ExportReader.read(task, name(task, "export"), params(task), timeout(task))),
          loadKind("jdbc", JdbcReader.KEYS, JdbcReader::read),
          new Kind("script", List.of("params", "timeout"), this::scriptTask),
          loadKind("rest", RestReader.KEYS, RestReader::read),
          new Kind("pipeline", List.of("params", "timeout"), this::pipelineTask));

  private final Path folder;
  private final Path path;
  private final Map<String, @Nullable Object> given = new LinkedHashMap<>();
  private final PipelineSource.Inherited inherited;
  private final Set<String> declared = new HashSet<>();
  private Interpolation interpolation = new Interpolation();
  private Map<String, String> sharedSettings = Map.of();

  /** Reads the file at {@code path}, with given parameters that win over all of those in it. */
  PipelineReader(
      Path path, Path folder, Map<String, String> given, PipelineSource.Inherited inherited) {
    this.path = path;
    this.folder = folder;
    this.inherited = inherited;
    given.forEach(
        (name, text) -> {
          YamlValue value = YamlSource.argument(name, text);
          checkParamName(name, value);
          this.given.put(name, value.parameter());
        });
  }

  Pipeline script() {
    return Pipeline.of(List.of(new ScriptTask(path, given, Optional.empty()))).baseFolder(folder);
  }

  PipelineSource pipeline(YamlValue root, String defaultName) {
    root.map().allowOnly(FILE_KEYS);
    Map<String, @Nullable Object> params = params(root.map());
    interpolation = interpolation.with(inherited.defaults()).with(params);
    YamlMap file = root.using(interpolation.with(inherited.overrides())).map();
    ConnectionSettings settings = ConnectionSettings.read(file, folder);
    sharedSettings = SharedSettings.of(settings);
    YamlValue tasks = file.require("tasks", "List them as in '- sql: sales'.");
    List<Task> read = tasks.list().stream().map(this::task).toList();
    if (read.isEmpty()) {
      throw tasks.mustBe("a list of at least one task");
    }
    String name = file.get("name").map(YamlValue::text).orElse(defaultName);
    List<Webhook> webhooks = file.get("notify").map(WebhookReader::read).stream().toList();
    return new PipelineSource(
        new Pipeline(
            read,
            new FileParameters(params, declared, interpolation.used(), given.keySet()),
            Optional.of(folder),
            Optional.of(name),
            webhooks),
        Optional.of(settings));
  }

  private Task task(YamlValue value) {
    YamlMap task =
        value.using(interpolation.with(params(value.map())).with(inherited.overrides())).map();
    task.allowOnly(kinds.stream().flatMap(kind -> kind.keys().stream()).distinct().toList());
    List<Kind> named = kinds.stream().filter(kind -> task.get(kind.key()).isPresent()).toList();
    if (named.size() != 1) {
      throw value.error(
          "A task needs exactly one of "
              + kinds.stream().map(Kind::key).collect(joining(", "))
              + ". Start each task with '- '.");
    }
    Kind kind = named.get(0);
    task.allowOnly(
        kind.keys(), key -> "'" + key + "' does not apply to a " + kind.key() + " task.");
    try {
      return kind.reader().apply(task);
    } catch (InvalidPipelineException located) {
      throw located;
    } catch (TealrunException refusedByTaskValue) {
      throw value.error(String.valueOf(refusedByTaskValue.getMessage()));
    }
  }

  private Task sqlTask(YamlMap task) {
    Map<String, String> inputs = new LinkedHashMap<>();
    task.get("inputs")
        .ifPresent(map -> map.map().forEach((name, table) -> inputs.put(name, table.text())));
    String name = name(task, "sql");
    WriteOptions options = WriteOptionsReader.read(task);
    String table =
        task.get("table").map(YamlValue::text).orElse(Task.sql(name, options.mode()).table());
    return new SqlTask(name, table, options, inputs, params(task), timeout(task));
  }

  /** A kind of task that fetches a source, into a table or, with {@code temp}, into the session. */
  Kind loadKind(String key, List<String> ownKeys, Function<YamlMap, Source> reader) {
    List<String> shared = concat(ownKeys, List.of("temp", "params", "timeout"));
    return new Kind(
        key,
        concat(shared, WriteOptionsReader.KEYS),
        task -> {
          if (!task.flag("temp")) {
            return new LoadTask(
                name(task, key),
                reader.apply(task),
                WriteOptionsReader.read(task),
                params(task),
                timeout(task));
          }
          task.allowOnly(
              concat(shared, List.of(key)),
              option -> "'" + option + "' does not apply with temp, which stores nothing.");
          return new RegisterTask(name(task, key), reader.apply(task), params(task), timeout(task));
        });
  }

  private Task javaTask(YamlMap task) {
    List<@Nullable Object> args = new ArrayList<>();
    task.get("args").ifPresent(list -> list.list().forEach(arg -> args.add(arg.argument())));
    return new CodeTask(name(task, "java"), Optional.empty(), args, params(task), timeout(task));
  }

  private Task scriptTask(YamlMap task) {
    return new ScriptTask(file(task, "script"), params(task), timeout(task));
  }

  private Task pipelineTask(YamlMap task) {
    return new PipelineTask(
        file(task, "pipeline"),
        params(task),
        timeout(task),
        Optional.of(new PipelineTask.Parent(path, sharedSettings)));
  }

  private Path file(YamlMap task, String kind) {
    return task.get(kind).orElseThrow().path(folder);
  }

  private static Optional<Duration> timeout(YamlMap task) {
    return task.get("timeout").map(YamlValue::duration);
  }

  private static String name(YamlMap task, String kind) {
    YamlValue name = task.get(kind).orElseThrow();
    if (name.text().endsWith("." + kind)) {
      throw name.mustBe("the task's name, without ." + kind);
    }
    return name.text();
  }

  private Map<String, @Nullable Object> params(YamlMap owner) {
    Map<String, @Nullable Object> params = new LinkedHashMap<>();
    owner
        .get("params")
        .ifPresent(
            map ->
                map.map()
                    .forEach(
                        (name, value) -> {
                          checkParamName(name, value);
                          Object typed = value.parameter();
                          if (typed instanceof String text
                              && name.equals(interpolation.soleParameter(text))) {
                            throw value.error(
                                "A parameter's value is taken as written, so this would be the text "
                                    + text
                                    + ". Remove it: tasks and child pipelines get the parameters of the file that lists them.");
                          }
                          params.put(name, typed);
                          declared.add(name);
                        }));
    params.putAll(given);
    return params;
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
