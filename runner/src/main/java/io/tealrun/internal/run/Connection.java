package io.tealrun.internal.run;

import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.read.Lakehouse;
import io.tealrun.LakehouseFiles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import io.tealrun.Pipeline;
import io.tealrun.Result;
import io.tealrun.RunListener;
import io.tealrun.RunResult;
import io.tealrun.internal.read.Sessions;
import io.tealrun.internal.read.SharedObjects;
/** The inside of {@link io.tealrun.Tealrun}: wires the parts together and owns what must be closed. */
public final class Connection implements AutoCloseable {
  private final Sessions sessions;
  private final TaskFolder taskFolder;
  private final RunListener listener;

  public Connection(Lakehouse lakehouse, Database.Settings settings, TaskFolder taskFolder, RunListener listener) {
    this.sessions = new Sessions(new Database(settings), lakehouse, new SharedObjects());
    this.taskFolder = taskFolder;
    this.listener = listener;
  }

  public RunResult run(Pipeline pipeline) {
    var progress = new Progress(listener);
    return new PipelineRun(new Steps(sessions, taskFolder, pipeline, progress), progress).run();
  }

  public Result sql(String sql, List<@Nullable Object> args) { return new Queries(sessions, Optional.empty(), Map.of()).sql(sql, args); }

  public LakehouseFiles files() { return new FilesFolder(sessions.lakehouse().files()); }

  @Override
  public void close() {
    taskFolder.close();
    sessions.database().close();
  }
}
