package io.tealrun.internal.kinds;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.source.SourceLoader;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.write.Author;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A step that keeps a source's rows as a temporary table of the connection. */
record RegisterStep(Task task, String tableName, SourceLoader loader, Queries queries)
    implements Step {
  @Override
  public String kind() {
    return loader.kind();
  }

  @Override
  public Optional<String> fetches() {
    return Optional.of(loader.description());
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return reader.ofSource(tableName, loader.lakehouseSql());
  }

  @Override
  public String definition() {
    return loader.definition();
  }

  @Override
  public Optional<String> defines() {
    return Optional.of(tableName);
  }

  @Override
  public Optional<String> valuesQuery() {
    return Optional.of("FROM " + Quote.identifier(tableName));
  }

  @Override
  public boolean preparesSession() {
    return true;
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    queries.by(tracked).register(tableName, loader);
    return Ending.of(TaskResult.Status.SUCCEEDED).noting(loader.notice());
  }
}
