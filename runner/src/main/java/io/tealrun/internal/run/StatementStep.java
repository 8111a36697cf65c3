package io.tealrun.internal.run;

import io.tealrun.Result;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.lineage.Footprint;
import io.tealrun.internal.lineage.Footprints;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.storage.Secrets;
import io.tealrun.internal.write.Origin;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A statement of a script that writes no lakehouse table. */
record StatementStep(Task task, Command command, Queries queries, Progress progress)
    implements Step {
  private static final int SHOWN_ROWS = 1000;

  @Override
  public String kind() {
    return command.isReadOnly() ? "query" : "statement";
  }

  @Override
  public List<Statement> statements() {
    return List.of(command.statement());
  }

  @Override
  public Footprint footprint(Footprints reader) {
    return reader.ofShared(command.statement());
  }

  @Override
  public Optional<Path> baseFolder() {
    return queries.origin().baseFolder();
  }

  @Override
  public String definition() {
    return command.statement().text();
  }

  /** Not so a statement that writes a file, or a table of an attached database. */
  @Override
  public boolean preparesSession() {
    var in = new TokenCursor(command.statement().tokens());
    boolean writesFile = command.kind() == Command.Kind.OTHER && in.acceptAny("COPY", "EXPORT");
    return !command.isReadOnly() && !writesFile && command.target().size() <= 1;
  }

  @Override
  public Ending run(UnaryOperator<Origin> tracked) {
    Result result = queries.result(List.of(command));
    if (command.isReadOnly()) {
      String table = Secrets.mask(result.toTable(SHOWN_ROWS));
      progress.tell(listener -> listener.queried(task, table));
    }
    return Ending.of(TaskResult.Status.SUCCEEDED);
  }
}
