package io.tealrun;

import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/** A connection to one lakehouse. The caller closes it. Threads may share it. */
public interface Tealrun extends LakehouseAccess, AutoCloseable {
  /** Connects without a task folder. Connecting opens no table and creates nothing. */
  static Tealrun connect(String workspace, String lakehouse, String schema) {
    return builder().workspace(workspace).lakehouse(lakehouse).schema(schema).build();
  }

  /** Connects with a task folder: a local path or an HTTP(S) URL. */
  static Tealrun connect(String workspace, String lakehouse, String schema, String sqlFolder) {
    return builder()
        .workspace(workspace)
        .lakehouse(lakehouse)
        .schema(schema)
        .sqlFolder(sqlFolder)
        .build();
  }

  /** Connects to a lakehouse in a local folder, without a task folder. */
  static Tealrun connect(Path workspace, String lakehouse, String schema) {
    return builder().workspace(workspace).lakehouse(lakehouse).schema(schema).build();
  }

  /** Connects to a lakehouse in a local folder, with a local task folder. */
  static Tealrun connect(Path workspace, String lakehouse, String schema, Path sqlFolder) {
    return builder()
        .workspace(workspace)
        .lakehouse(lakehouse)
        .schema(schema)
        .sqlFolder(sqlFolder)
        .build();
  }

  /** Starts a connection that needs more options. */
  static TealrunBuilder builder() {
    return Runner.get().builder();
  }

  /** Runs tasks in order, as {@link #run(Pipeline)} does. */
  default RunResult run(List<? extends Task> tasks) {
    return run(Pipeline.of(tasks));
  }

  /**
   * Resolves every task, then runs them in order until one fails.
   *
   * @throws InvalidPipelineException if a task cannot be resolved, in which case nothing ran
   */
  default RunResult run(Pipeline pipeline) {
    return run(pipeline, RunOptions.DEFAULTS);
  }

  /** As {@link #run(Pipeline)}: in parallel, in part, skipping what is unchanged, or resuming. */
  RunResult run(Pipeline pipeline, RunOptions options);

  /**
   * What a run would do, checked against the lakehouse if there is one. Writes nothing, runs no
   * task and reads no table's rows.
   *
   * @throws InvalidPipelineException as {@link #run(Pipeline)} would
   */
  Plan plan(Pipeline pipeline);

  /** The tables of every schema. One that cannot be opened is listed with its error. */
  List<TableSummary> tables();

  /**
   * Throws unless the lakehouse exists and has this schema. Every lakehouse has {@code dbo}. The
   * first write makes a lakehouse or a schema, so until then a mistyped name looks like an empty
   * one.
   */
  void requireSchema(String schema);

  /** The commits that the log of {@code table} or {@code schema.table} holds, newest first. */
  default List<HistoryEntry> history(String table) {
    return history(table, Integer.MAX_VALUE);
  }

  /** As {@link #history(String)}, but reads no more than the newest {@code limit} commits. */
  List<HistoryEntry> history(String table, int limit);

  /** The lakehouse's recorded runs and undos, newest first. */
  default List<RunSummary> runs() {
    return runs(Integer.MAX_VALUE);
  }

  /** As {@link #runs()}, but reads no more than the newest {@code limit}. */
  List<RunSummary> runs(int limit);

  /**
   * Puts every table and stored view of a run back as it was before that run. It refuses, changing
   * nothing, if others have written to one since, or what it needs is gone.
   *
   * @param runId a run's id, an unambiguous start of one, or {@code last} for the last run of a
   *     pipeline
   */
  UndoResult undo(String runId);

  /** What {@link #undo} would do, with the same refusals. It needs no right to write. */
  UndoResult planUndo(String runId);

  /**
   * Merges a table's small files, drops its deleted rows from storage, and sorts it by any
   * clustering columns. No row changes.
   */
  default OptimizeResult optimize(String table) {
    return optimize(table, List.of());
  }

  /**
   * As {@link #optimize(String)}, sorting each partition by these columns, so that filters on them
   * read less.
   */
  OptimizeResult optimize(String table, List<String> sortBy);

  /** Commits a new version with the rows, columns and properties of an earlier one. */
  RestoreResult restore(String table, long version);

  /** Deletes the files that no version within the table's retention needs. It cannot be undone. */
  default VacuumResult vacuum(String table) {
    return vacuum(table, VacuumOptions.defaults());
  }

  /** As {@link #vacuum(String)}, as a dry run or with another retention. */
  VacuumResult vacuum(String table, VacuumOptions options);

  /** Fetches a source's rows now, as a temporary table that SQL and tasks can name until close. */
  void register(String name, Source source);

  /**
   * Has names without a schema mean this one from now on, in every thread that shares the
   * connection. It must exist.
   */
  void useSchema(String schema);

  /**
   * JDBC connections that share this one, with its memory limit and temporary objects. Closing them
   * leaves it open.
   */
  DataSource dataSource();

  /** Cancels the tasks and queries that other threads are running, and frees all that it holds. */
  @Override
  void close();
}
