package io.tealrun;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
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

  /** How long the task may run; empty if there is no limit. */
  Optional<Duration> timeout();

  /** Cancels and fails the task once it has run for this long. A commit that has begun finishes. */
  Task timeout(Duration limit);

  /**
   * Runs {@code <name>.sql} and writes the table named by {@code name} up to its first {@code __}.
   */
  static SqlTask sql(String name, Mode mode) {
    return new SqlTask(
        name,
        TaskValues.tableOf(name),
        WriteOptions.of(mode),
        Map.of(),
        Map.of(),
        Optional.empty());
  }

  /** Writes a source's rows to the table named by {@code name} up to its first {@code __}. */
  static LoadTask load(String name, Source source, Mode mode) {
    return new LoadTask(name, source, WriteOptions.of(mode), Map.of(), Optional.empty());
  }

  /** Fetches a source's rows as a temporary table called {@code name}, for the tasks after it. */
  static RegisterTask register(String name, Source source) {
    return new RegisterTask(name, source, Map.of(), Optional.empty());
  }

  /** Compiles and runs {@code <name>.java} from the task folder. */
  static CodeTask java(String name, @Nullable Object... args) {
    return new CodeTask(name, Optional.empty(), Arrays.asList(args), Map.of(), Optional.empty());
  }

  /** Runs an instance or a lambda, which needs no task folder. */
  static CodeTask java(String name, JavaTask code) {
    return new CodeTask(name, Optional.of(code), List.of(), Map.of(), Optional.empty());
  }

  /**
   * Runs {@code <name>.sql} and writes its rows to a file or folder, in place of the last export's.
   */
  static ExportTask export(String name, String destination) {
    return new ExportTask(
        name,
        destination,
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of(),
        false,
        Map.of(),
        Optional.empty());
  }

  /** Runs the statements of a SQL script. A relative path starts at the pipeline's base folder. */
  static ScriptTask script(Path file) {
    return new ScriptTask(file, Map.of(), Optional.empty());
  }

  /** Runs the tasks of a pipeline file. A relative path starts at the pipeline's base folder. */
  static PipelineTask pipeline(Path file) {
    return new PipelineTask(file, Map.of(), Optional.empty(), Optional.empty());
  }
}
