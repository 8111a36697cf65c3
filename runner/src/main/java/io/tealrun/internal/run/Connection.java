package io.tealrun.internal.run;

import io.tealrun.LakehouseFiles;
import io.tealrun.Lineage;
import io.tealrun.Pipeline;
import io.tealrun.Plan;
import io.tealrun.Result;
import io.tealrun.RunListener;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.Source;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.delta.KernelWarmUp;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.lineage.ScriptLineage;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.source.Loader;
import io.tealrun.internal.source.Loaders;
import io.tealrun.internal.storage.Secrets;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.write.Author;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The inside of {@link io.tealrun.Tealrun}: wires the parts together and owns what must be closed.
 */
public final class Connection implements AutoCloseable {
  private final Sessions sessions;
  private final TaskFolder taskFolder;
  private final Progress progress;
  private final Author direct = Author.direct();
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
  }

  public RunResult run(Pipeline pipeline, RunOptions options) {
    try {
      return new PipelineRun(
              resolve(pipeline), pipeline.name(), options, sessions, progress, running)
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

  public Progress progress() {
    return progress;
  }

  public Plan plan(Pipeline pipeline) {
    try {
      return PlanCheck.of(resolve(pipeline), sessions);
    } catch (TealrunException e) {
      throw Secrets.mask(e);
    }
  }

  public Lineage lineage(String script) {
    return new Lineage(ScriptLineage.read(sessions, script));
  }

  private ResolvedPipeline resolve(Pipeline pipeline) {
    return ResolvedPipeline.of(
        new Steps(sessions, taskFolder, pipeline, progress).resolve(), sessions);
  }

  public Result sql(String sql, List<@Nullable Object> args) {
    return new Queries(sessions, direct).sql(sql, args);
  }

  public void register(String name, Source source) {
    new Queries(sessions, direct)
        .register(name, Loaders.of(source, new HashMap<>(sessions.lakehouse().parameters())));
  }

  public void register(String name, Loader loader) {
    new Queries(sessions, direct).register(name, loader);
  }

  public TableListing catalog() {
    return new TableListing(sessions.lakehouse());
  }

  public Maintenance upkeep() {
    return new Maintenance(sessions, direct);
  }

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
