package io.tealrun.internal.run;

import io.tealrun.HistoryEntry;
import io.tealrun.LakehouseFiles;
import io.tealrun.Lineage;
import io.tealrun.OptimizeResult;
import io.tealrun.Pipeline;
import io.tealrun.Plan;
import io.tealrun.Publish;
import io.tealrun.RestoreResult;
import io.tealrun.Result;
import io.tealrun.RunListener;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.RunSummary;
import io.tealrun.Source;
import io.tealrun.SqlFunction;
import io.tealrun.TableSummary;
import io.tealrun.Tealrun;
import io.tealrun.TealrunException;
import io.tealrun.UndoResult;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.KernelWarmUp;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.jdbc.JdbcDataSource;
import io.tealrun.internal.jdbc.JdbcTarget;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.report.Notices;
import io.tealrun.internal.source.Loader;
import io.tealrun.internal.source.RecordLoader;
import io.tealrun.internal.source.SourceLoader;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection to a lakehouse: wires the parts together and owns what must be closed. */
public final class Connection implements Tealrun {
  private volatile Sessions sessions;
  private final TaskFolder taskFolder;
  private final Progress progress;
  private final Author direct;
  private final RunningSteps running = new RunningSteps();

  public Connection(
      Lakehouse lakehouse,
      Database.Settings settings,
      OptionalInt compactAfter,
      TaskFolder taskFolder,
      RunListener listener) {
    this.sessions = KernelWarmUp.alongside(() -> Sessions.start(settings, lakehouse, compactAfter));
    this.taskFolder = taskFolder;
    this.progress = new Progress(listener);
    sessions.database().reportTo(statement -> progress.tell(told -> told.progressed(statement)));
    this.direct = Author.direct(advice -> progress.tell(told -> told.warning(advice)));
  }

  @Override
  public RunResult run(Pipeline pipeline, RunOptions options) {
    if (options.isDryRun()) {
      return runInDraft(pipeline, options);
    }
    return new Notices(pipeline, problem -> progress.tell(listener -> listener.warning(problem)))
        .around(
            () ->
                pipeline.publish() == Publish.AT_END
                    ? runInDraft(pipeline, options)
                    : runTasks(pipeline, options, sessions));
  }

  private RunResult runInDraft(Pipeline pipeline, RunOptions options) {
    return running.keepingOpen(
        () -> {
          try (var draft = new Draft(sessions.database().scratch(), options.isDryRun())) {
            return runTasks(pipeline, options, sessions.writingTo(draft));
          }
        });
  }

  private RunResult runTasks(Pipeline pipeline, RunOptions options, Sessions sessions) {
    try (var engines = new SparkEngines()) {
      if (options.resumes()) {
        new RunLog(sessions.lakehouse(), pipeline.name()).checkNoneUndone();
      }
      return new PipelineRun(
              resolve(pipeline, sessions, engines),
              pipeline.name(),
              options,
              sessions,
              progress,
              running)
          .run();

    } catch (TealrunException e) {
      if (Thread.currentThread().isInterrupted() && !pipeline.tasks().isEmpty()) {
        // Not a mistake in the pipeline: its first task reports the cancellation.
        List<Step> steps = pipeline.tasks().stream().<Step>map(UnresolvedStep::new).toList();
        return new PipelineRun(
                ResolvedPipeline.of(steps, sessions),
                Optional.empty(),
                RunOptions.DEFAULTS,
                sessions,
                progress,
                running)
            .run();
      }
      throw Secrets.mask(e);
    }
  }

  @Override
  public Plan plan(Pipeline pipeline) {
    try (var engines = new SparkEngines()) {
      return PlanChecker.of(resolve(pipeline, sessions, engines), sessions);
    } catch (TealrunException e) {
      throw Secrets.mask(e);
    }
  }

  public Lineage lineage(String script) {
    return LineageAnalyzer.describe(sessions, script);
  }

  private ResolvedPipeline resolve(Pipeline pipeline, Sessions sessions, SparkEngines engines) {
    return ResolvedPipeline.of(
        PipelineResolver.steps(pipeline, sessions, taskFolder, progress, engines), sessions);
  }

  @Override
  public Result sql(String sql, @Nullable Object... args) {
    return new Queries(sessions, direct).sql(sql, Arrays.asList(args));
  }

  @Override
  public void register(String name, Source source) {
    load(name, SourceLoader.of(source, new HashMap<>(sessions.lakehouse().parameters()), null));
  }

  @Override
  public void register(String name, Iterable<?> rows) {
    load(name, new RecordLoader(name, Optional.empty(), rows));
  }

  @Override
  public <T extends Record> void register(String name, Class<T> type, Iterable<? extends T> rows) {
    load(name, new RecordLoader(name, Optional.of(type), rows));
  }

  private void load(String name, Loader loader) {
    try {
      new Queries(sessions, direct).register(name, loader);
    } catch (TealrunException e) {
      throw Secrets.mask(e);
    }
  }

  @Override
  public void function(String name, SqlFunction function) {
    new Queries(sessions, direct).define(name, function);
  }

  @Override
  public void useSchema(String schema) {
    requireSchema(schema);
    sessions = sessions.inSchema(schema);
  }

  @Override
  public DataSource dataSource() {
    return new JdbcDataSource(jdbcTarget());
  }

  public JdbcTarget jdbcTarget() {
    return new JdbcTarget(this, () -> sessions, direct);
  }

  @Override
  public List<TableSummary> tables() {
    return new TableListing(sessions.lakehouse()).tables();
  }

  @Override
  public void requireSchema(String schema) {
    new TableListing(sessions.lakehouse()).requireSchema(schema);
  }

  @Override
  public List<HistoryEntry> history(String table, int limit) {
    return new TableListing(sessions.lakehouse()).history(table, limit);
  }

  @Override
  public List<RunSummary> runs(int limit) {
    return new RunHistory(sessions.lakehouse()).summaries(limit);
  }

  @Override
  public UndoResult undo(String runId) {
    return undo(runId, /* dryRun= */ false);
  }

  private UndoResult undo(String runId, boolean dryRun) {
    try {
      return running.keepingOpen(() -> new Undo(sessions, runId).run(dryRun));
    } catch (TealrunException e) {
      throw Secrets.mask(e);
    }
  }

  @Override
  public UndoResult planUndo(String runId) {
    return undo(runId, /* dryRun= */ true);
  }

  @Override
  public OptimizeResult optimize(String table, List<String> sortBy) {
    return new Maintenance(sessions, direct).optimize(named(table), List.copyOf(sortBy));
  }

  @Override
  public RestoreResult restore(String table, long version) {
    return new Maintenance(sessions, direct).restore(named(table), version);
  }

  @Override
  public VacuumResult vacuum(String table, VacuumOptions options) {
    return new Maintenance(sessions, direct).vacuum(named(table), options);
  }

  private TableName named(String table) {
    return TableName.parse(table, sessions.lakehouse().schema());
  }

  @Override
  public LakehouseFiles files() {
    return sessions.lakehouse().files();
  }

  @Override
  public void close() {
    running.close();
    taskFolder.close();
    sessions.database().close();
    sessions.lakehouse().stores().close();
  }
}
