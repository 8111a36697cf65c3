package io.tealrun;

import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of a pipeline. Tasks are immutable values, so threads may share them. */
public interface Task {
  /** The name that results and progress show. */
  String name();

  /** The task's own parameters, which override the pipeline's. */
  Map<String, @Nullable Object> params();

  /** Replaces every parameter. */
  Task withParams(Map<String, @Nullable Object> params);

  /** How long the task may run; empty if there is no limit. */
  Optional<Duration> timeout();

  /** Cancels and fails the task once it has run for this long. A commit that has begun finishes. */
  Task timeout(Duration limit);

  /** Runs the task once for each value of {@code $name}, in steps called {@code task[value]}. */
  default ForEachTask forEach(String name, Iterable<?> values) {
    return ForEachTask.once(this).forEach(name, values);
  }

  /** Runs the task once for each date from one to another, both included. */
  default ForEachTask forEach(String name, LocalDate first, LocalDate last) {
    return forEach(name, ForEachTask.range(first, last));
  }

  /**
   * Runs {@code <name>.sql} and writes the table named by {@code name} up to its first {@code __}.
   * The name may start with subfolders, as {@code staging/orders} does.
   */
  static SqlTask sql(String name, Mode mode) {
    return new SqlTask(Map.of()).namedAfterFile(name).withOptions(WriteOptions.of(mode));
  }

  /** Writes a source's rows to the table named by {@code name} up to its first {@code __}. */
  static LoadTask load(String name, Source source, Mode mode) {
    return new LoadTask(Map.of(LoadTask.SOURCE, source))
        .named(name)
        .withOptions(WriteOptions.of(mode));
  }

  /** Fetches a source's rows as a temporary table called {@code name}, for the tasks after it. */
  static RegisterTask register(String name, Source source) {
    return new RegisterTask(Map.of(RegisterTask.SOURCE, source)).named(name);
  }

  /** Compiles and runs {@code <name>.java} from the task folder. */
  static CodeTask java(String name, @Nullable Object... args) {
    List<@Nullable Object> copy = Collections.unmodifiableList(Arrays.asList(args.clone()));
    return new CodeTask(Map.of(CodeTask.ARGS, copy)).namedAfterFile(name);
  }

  /** Runs an instance or a lambda, which needs no task folder. */
  static CodeTask java(String name, JavaTask code) {
    return new CodeTask(Map.of(CodeTask.CODE, code)).named(name);
  }

  /**
   * Runs {@code <name>.sql} and writes its rows to a file or folder, in place of the last export's.
   */
  static ExportTask export(String name, String destination) {
    return new ExportTask(Map.of()).namedAfterFile(name).to(destination);
  }

  /** Runs the statements of a SQL script. A relative path starts at the pipeline's base folder. */
  static ScriptTask script(Path file) {
    return new ScriptTask(Map.of(ScriptTask.FILE, file));
  }

  /** Runs the tasks of a pipeline file. A relative path starts at the pipeline's base folder. */
  static PipelineTask pipeline(Path file) {
    return new PipelineTask(Map.of(PipelineTask.FILE, file));
  }

  /** Vacuums a table, each table of {@code schema.*}, or with {@code *} each of the lakehouse. */
  static VacuumTask vacuum(String tables) {
    return vacuum(tables, VacuumOptions.defaults());
  }

  /** As {@link #vacuum(String)}, with options. History is erased only for a table that is named. */
  static VacuumTask vacuum(String tables, VacuumOptions options) {
    if (options.erasesHistory() && tables.contains("*")) {
      throw new InvalidPipelineException(
          "History cannot be erased for "
              + tables
              + ", since that cannot be undone. Name each table.");
    }
    return new VacuumTask(Map.of(VacuumTask.TABLES, tables, VacuumTask.OPTIONS, options))
        .named("vacuum");
  }

  /**
   * Has Fabric's SQL endpoint take in the lakehouse's tables as they are now, and waits for that.
   */
  static RefreshTask refreshSqlEndpoint() {
    return new RefreshTask(Map.of()).named("refresh");
  }

  /** Refreshes a semantic model of the workspace, given by its name or id, and waits for that. */
  static RefreshTask refreshSemanticModel(String name) {
    return new RefreshTask(Map.of(RefreshTask.MODEL, name)).named("refresh");
  }

  /** Optimizes a table, each table of {@code schema.*}, or with {@code *} each of the lakehouse. */
  static OptimizeTask optimize(String tables) {
    return optimize(tables, List.of());
  }

  /** As {@link #optimize(String)}, sorting each partition by these columns. */
  static OptimizeTask optimize(String tables, List<String> sortBy) {
    return new OptimizeTask(
            Map.of(OptimizeTask.TABLES, tables, OptimizeTask.SORT_BY, List.copyOf(sortBy)))
        .named("optimize");
  }
}
